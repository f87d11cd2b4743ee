package dev.gantry.metal;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gantry.domain.Size;
import dev.gantry.domain.invoke.Handles;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.domain.process.OperatingSystem;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.LongBinaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * A stand-in for the Objective-C runtime of an Intel Mac. Its objects are Java's, with a method for
 * each selector, in which {@code _} is a colon. It checks selectors, types, pools and retain
 * counts.
 */
final class StandInObjectiveC implements AutoCloseable {
  private static final StructLayout SIZE =
      MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG, JAVA_LONG);

  /** This is returned in the registers of both an integer and a floating-point result. */
  private static final StructLayout EITHER = MemoryLayout.structLayout(JAVA_LONG, JAVA_DOUBLE);

  /** An object that is told when it is freed. */
  interface Freed {
    void dealloc();
  }

  record NsString(String text, MemorySegment bytes) {
    NsString(String text) {
      this(text, Arena.ofAuto().allocateFrom(text));
    }

    long UTF8String() {
      return bytes.address();
    }
  }

  record NsArray(List<?> elements) {
    long count() {
      return elements.size();
    }

    Object objectAtIndex_(long index) {
      return elements.get((int) index);
    }
  }

  record NsError(long code, String localizedDescription) {}

  static final class NsStringClass {
    NsString stringWithUTF8String_(MemorySegment text) {
      return new NsString(text.getString(0));
    }
  }

  private static final class Counted {
    Object object;
    int retains = 1;
  }

  private final Map<String, Long> classes = new HashMap<>();
  private final Map<Long, Counted> objects = new HashMap<>();
  private final Map<String, MemorySegment> functions = new HashMap<>();
  private final List<String> selectors = new ArrayList<>();
  private final Map<Thread, Deque<List<Long>>> pools = new HashMap<>();
  private final List<Throwable> brokenRules = new ArrayList<>();
  private final Arena stubs = Arena.ofAuto();
  private long lastAddress = 0x6000_0000_0000L;

  StandInObjectiveC() {
    assumeTrue(
        OperatingSystem.LINUX.isCurrent() && System.getProperty("os.arch").equals("amd64"),
        "the stand-in is for Linux on x86-64");
    // Two structs by value come on the stack, after whatever is in the six registers.
    export(
        "objc_msgSend",
        "send",
        FunctionDescriptor.of(
            EITHER, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, SIZE, SIZE),
        this);
    export(
        "objc_msgSend_stret",
        "sendForSize",
        FunctionDescriptor.of(SIZE, JAVA_LONG, JAVA_LONG),
        this);
    define("objc_getClass", arguments -> classes.get(NativeCalls.textAt(arguments[0])));
    define("sel_registerName", arguments -> selectorOf(NativeCalls.textAt(arguments[0])));
    define("objc_autoreleasePoolPush", _ -> pushPool());
    define("objc_autoreleasePoolPop", arguments -> popPool(arguments[0]));
    defineClass("NSString", new NsStringClass());
  }

  SymbolLookup symbols() {
    return name -> Optional.ofNullable(functions.get(name));
  }

  void define(String name, ToLongFunction<long[]> body) {
    LongBinaryOperator checked =
        (first, second) -> checked(name, 0L, () -> body.applyAsLong(new long[] {first, second}));
    export(name, "applyAsLong", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG), checked);
  }

  void defineClass(String name, Object metaclass) {
    classes.put(name, owned(metaclass));
  }

  /** Returns an object that the caller must release. */
  long owned(Object object) {
    var counted = new Counted();
    counted.object =
        object instanceof String text
            ? new NsString(text)
            : object instanceof List<?> list ? new NsArray(list) : object;
    lastAddress += 16;
    objects.put(lastAddress, counted);
    return lastAddress;
  }

  long autoreleased(Object object) {
    long address = owned(object);
    pool().add(address);
    return address;
  }

  String nameOf(long selector) {
    return selectors.get((int) selector - 1);
  }

  /** Fails the test if a rule was broken, or an object was not released. */
  @Override
  public synchronized void close() {
    if (!brokenRules.isEmpty()) {
      throw new AssertionError(brokenRules.size() + " rule(s) were broken", brokenRules.getFirst());
    }
    classes.values().forEach(objects::remove);
    assertThat(objects.values())
        .as("the objects that were not released")
        .map(counted -> counted.object)
        .isEmpty();
  }

  MemorySegment send(
      long receiver,
      long selector,
      long a,
      long b,
      long c,
      long d,
      MemorySegment first,
      MemorySegment second) {
    MemorySegment registers = Arena.ofAuto().allocate(EITHER);
    return checked(
        "a message",
        registers,
        () -> {
          switch (perform(
              receiver, nameOf(selector), List.of(a, b, c, d), List.of(first, second))) {
            case null -> {}
            case Double real -> registers.set(JAVA_DOUBLE, Long.BYTES, real);
            case Long number -> registers.set(JAVA_LONG, 0, number);
            // Only the low byte of a BOOL is defined.
            case Boolean truth -> registers.set(JAVA_LONG, 0, truth ? 0x101 : 0x100);
            case Size _ -> throw new AssertionError("a large struct needs objc_msgSend_stret");
            case Object object ->
                registers.set(
                    JAVA_LONG,
                    0,
                    nameOf(selector).startsWith("new") ? owned(object) : autoreleased(object));
          }
          return registers;
        });
  }

  MemorySegment sendForSize(long receiver, long selector) {
    Size size =
        checked(
            "a message",
            Size.ZERO,
            () -> (Size) perform(receiver, nameOf(selector), List.of(), List.of()));
    return Arena.ofAuto().allocateFrom(JAVA_LONG, size.x(), size.y(), size.z());
  }

  private Object perform(
      long receiver, String selector, List<Long> words, List<MemorySegment> structs)
      throws Exception {
    List<Long> pool = pool();
    if (receiver == 0) {
      return null;
    }
    Counted counted = live(receiver);
    switch (selector) {
      case "retain" -> counted.retains++;
      case "release" -> release(receiver);
      case "autorelease" -> pool.add(receiver);
      default -> {
        return invoke(counted.object, selector, words, structs);
      }
    }
    return receiver;
  }

  private Object invoke(
      Object receiver, String selector, List<Long> words, List<MemorySegment> structs)
      throws Exception {
    String name = selector.equals("new") ? "create" : selector.replace(':', '_');
    Method method =
        Stream.of(receiver.getClass().getDeclaredMethods())
            .filter(candidate -> candidate.getName().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new AssertionError(
                        receiver.getClass().getSimpleName() + " does not recognise " + selector));
    Object[] arguments = new Object[method.getParameterCount()];
    for (int i = 0; i < arguments.length; i++) {
      Class<?> type = method.getParameterTypes()[i];
      long word = words.get(i);
      if (type == Size.class) {
        MemorySegment struct = structs.get(i);
        arguments[i] = Size.of(axis -> struct.getAtIndex(JAVA_LONG, axis));
      } else if (type == MemorySegment.class) {
        arguments[i] = MemorySegment.ofAddress(word).reinterpret(Integer.MAX_VALUE);
      } else {
        arguments[i] =
            type == long.class ? (Object) word : word == 0 ? null : type.cast(live(word).object);
      }
    }
    return method.invoke(receiver, arguments);
  }

  private Counted live(long address) {
    assertThat(objects).as("the live objects").containsKey(address);
    return objects.get(address);
  }

  private void release(long address) {
    if (--live(address).retains == 0 && objects.remove(address).object instanceof Freed freed) {
      freed.dealloc();
    }
  }

  private long selectorOf(String name) {
    if (!selectors.contains(name)) {
      selectors.add(name);
    }
    return selectors.indexOf(name) + 1L;
  }

  private long pushPool() {
    Deque<List<Long>> stack =
        pools.computeIfAbsent(Thread.currentThread(), _ -> new ArrayDeque<>());
    stack.push(new ArrayList<>());
    return stack.size();
  }

  private long popPool(long token) {
    Deque<List<Long>> stack = pools.get(Thread.currentThread());
    assertThat(stack).as("the pools, of which the innermost ends first").hasSize((int) token);
    stack.pop().reversed().forEach(this::release);
    return 0;
  }

  private List<Long> pool() {
    return requireNonNull(
        pools.getOrDefault(Thread.currentThread(), new ArrayDeque<>()).peek(),
        "a message needs an autorelease pool");
  }

  /** An exception that left an upcall would end the JVM. */
  private synchronized <T> T checked(String what, T otherwise, Callable<T> call) {
    try {
      return call.call();
    } catch (Throwable e) {
      brokenRules.add(
          new AssertionError(what, e instanceof InvocationTargetException ? e.getCause() : e));
      return otherwise;
    }
  }

  private void export(String name, String method, FunctionDescriptor descriptor, Object target) {
    Class<?> owner = target instanceof LongBinaryOperator ? LongBinaryOperator.class : getClass();
    functions.put(
        name,
        Linker.nativeLinker()
            .upcallStub(
                Handles.find(MethodHandles.lookup(), owner, method).bindTo(target),
                descriptor,
                stubs));
  }
}
