package dev.gantry.jit;

import dev.gantry.domain.ErrorCode;
import java.lang.classfile.ClassFile;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Converts between Java interfaces and method handles. */
final class Interfaces {
  private Interfaces() {}

  /** Returns the method of a lambda, or of any other instance of an interface with one method. */
  static <T> MethodHandle handleOf(Class<T> type, T instance) {
    List<Method> methods = abstractMethods(type);
    if (methods.size() != 1) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          type.getName() + " has " + methods.size() + " abstract methods, and a function has one");
    }
    try {
      methods.getFirst().trySetAccessible();
      return MethodHandles.lookup().unreflect(methods.getFirst()).bindTo(instance);
    } catch (IllegalAccessException e) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "cannot call " + type.getName() + "; export or open its package", e);
    }
  }

  /**
   * Implements each abstract method by a handle of its type. In a generated class the handles are
   * constants, which the JIT compiler inlines. Where none can be defined, a slower proxy serves.
   */
  static <T> T implement(Class<T> type, BiFunction<String, MethodType, MethodHandle> handleFor) {
    List<Method> methods = abstractMethods(type);
    List<MethodHandle> handles =
        methods.stream().map(method -> handleFor.apply(method.getName(), typeOf(method))).toList();
    try {
      MethodHandles.Lookup beside = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
      return type.cast(
          beside
              .defineHiddenClassWithClassData(generate(type, methods), handles, true)
              .lookupClass()
              .getConstructor()
              .newInstance());
    } catch (ReflectiveOperationException inAnotherModule) {
      return proxy(type, methods, handles);
    }
  }

  private static byte[] generate(Class<?> type, List<Method> methods) {
    return ClassFile.of()
        .build(
            ClassDesc.of(type.getName() + "$Native"),
            builder -> {
              builder
                  .withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL)
                  .withInterfaceSymbols(ClassDesc.of(type.getName()));
              builder.withMethodBody(
                  ConstantDescs.INIT_NAME,
                  ConstantDescs.MTD_void,
                  ClassFile.ACC_PUBLIC,
                  code ->
                      code.aload(0)
                          .invokespecial(
                              ConstantDescs.CD_Object,
                              ConstantDescs.INIT_NAME,
                              ConstantDescs.MTD_void)
                          .return_());
              IntStream.range(0, methods.size())
                  .forEach(
                      index -> {
                        MethodTypeDesc signature =
                            typeOf(methods.get(index)).describeConstable().orElseThrow();
                        builder.withMethodBody(
                            methods.get(index).getName(),
                            signature,
                            ClassFile.ACC_PUBLIC,
                            code -> {
                              code.ldc(
                                  DynamicConstantDesc.ofNamed(
                                      ConstantDescs.BSM_CLASS_DATA_AT,
                                      ConstantDescs.DEFAULT_NAME,
                                      ConstantDescs.CD_MethodHandle,
                                      index));
                              IntStream.range(0, signature.parameterCount())
                                  .forEach(
                                      i ->
                                          code.loadLocal(
                                              TypeKind.from(signature.parameterType(i)),
                                              code.parameterSlot(i)));
                              code.invokevirtual(
                                      ConstantDescs.CD_MethodHandle, "invokeExact", signature)
                                  .return_(TypeKind.from(signature.returnType()));
                            });
                      });
            });
  }

  @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
  private static <T> T proxy(Class<T> type, List<Method> methods, List<MethodHandle> handles) {
    Map<String, MethodHandle> bySignature = new HashMap<>();
    IntStream.range(0, methods.size())
        .forEach(i -> bySignature.put(keyOf(methods.get(i)), handles.get(i)));
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              MethodHandle handle = bySignature.get(keyOf(method));
              if (handle != null) {
                return handle.invokeWithArguments(arguments);
              }
              return method.isDefault()
                  ? InvocationHandler.invokeDefault(self, method, arguments)
                  : switch (method.getName()) {
                    case "equals" -> self == arguments[0];
                    case "hashCode" -> System.identityHashCode(self);
                    default -> "native " + type.getName();
                  };
            }));
  }

  private static List<Method> abstractMethods(Class<?> type) {
    if (!type.isInterface() || type.isSealed()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          type.getName() + " is not an interface that can be implemented");
    }
    Set<String> seen =
        Arrays.stream(Object.class.getMethods())
            .map(Interfaces::keyOf)
            .collect(Collectors.toCollection(HashSet::new));
    return Arrays.stream(type.getMethods())
        .filter(method -> Modifier.isAbstract(method.getModifiers()) && seen.add(keyOf(method)))
        .toList();
  }

  private static String keyOf(Method method) {
    return method.getName() + typeOf(method);
  }

  private static MethodType typeOf(Method method) {
    return MethodType.methodType(method.getReturnType(), method.getParameterTypes());
  }
}
