package dev.gantry.opencl;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.domain.process.OperatingSystem;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/** A program object that the driver has built, and its kernels. */
final class DriverProgram implements AutoCloseable {
  /** A text to compile, and the options to compile it with. */
  record Unit(String text, String options) {}

  static final String ARGUMENT_INFO = "-cl-kernel-arg-info";

  private static final Pattern LINK_ERROR =
      Pattern.compile(
          "(?i)cannot find symbol|symbols not found|undefined"
              + " (symbol|reference|function)|unresolved|unimplemented function|multiply defined");

  private final DriverContext context;
  private final cl_program handle;
  private final List<DriverKernel> kernels = new ArrayList<>();
  private String log = "";

  private DriverProgram(DriverContext context, cl_program handle) {
    this.context = context;
    this.handle = handle;
  }

  /** Compiles texts, and links them if there are several. */
  static DriverProgram ofSources(DriverContext context, String name, List<Unit> sources) {
    if (sources.size() == 1) {
      return ofText(context, sources.getFirst().text()).built(name, sources.getFirst().options());
    }
    List<DriverProgram> units = new ArrayList<>();
    try {
      for (Unit source : sources) {
        DriverProgram unit = ofText(context, source.text());
        units.add(unit);
        unit.require(
            name,
            () ->
                CL.clCompileProgram(
                    unit.handle, 1, unit.devices(), source.options(), 0, null, null, null, null));
      }
      return link(context, name, units);
    } finally {
      units.forEach(DriverProgram::close);
    }
  }

  static DriverProgram ofBinary(DriverContext context, String name, Bytes binary) {
    cl_program handle =
        Calls.create(
            "load " + name,
            status ->
                CL.clCreateProgramWithBinary(
                    context.handle(),
                    1,
                    new cl_device_id[] {context.device().id()},
                    new long[] {binary.size()},
                    new byte[][] {binary.toArray()},
                    null,
                    status));
    return new DriverProgram(context, handle).built(name, "");
  }

  /** JOCL has no binding for this call, and no way to name a program that it did not make. */
  static DriverProgram ofSpirv(DriverContext context, String name, Bytes module) {
    try (Arena arena = Arena.ofConfined()) {
      String library = OperatingSystem.WINDOWS.isCurrent() ? "OpenCL.dll" : "libOpenCL.so.1";
      MemorySegment status = arena.allocate(JAVA_INT);
      long address =
          NativeCalls.call(
              SymbolLookup.libraryLookup(library, arena).findOrThrow("clCreateProgramWithIL"),
              context.handle().getNativePointer(),
              arena.allocateFrom(JAVA_BYTE, module.toArray()).address(),
              module.size(),
              status.address());
      Calls.check("load " + name, () -> status.get(JAVA_INT, 0));
      var handle = new cl_program();
      Field pointer = NativePointerObject.class.getDeclaredField("nativePointer");
      pointer.setAccessible(true);
      pointer.setLong(handle, address);
      return new DriverProgram(context, handle).built(name, ARGUMENT_INFO);
    } catch (ReflectiveOperationException | NoSuchElementException e) {
      throw ErrorCode.UNSUPPORTED.error(
          "this OpenCL library cannot load SPIR-V; give it the source", e);
    }
  }

  /** Returns the compiler's warnings. */
  String log() {
    return log;
  }

  /** Makes the kernel objects, once. They close with the program. */
  List<DriverKernel> createKernels(boolean mayDivide) {
    int[] count = {0};
    Calls.check("list the kernels", () -> CL.clCreateKernelsInProgram(handle, 0, null, count));
    var made = new cl_kernel[count[0]];
    if (made.length > 0) {
      Calls.check(
          "make the kernels", () -> CL.clCreateKernelsInProgram(handle, made.length, made, null));
    }
    Stream.of(made)
        .forEach(kernel -> kernels.add(new DriverKernel(kernel, context.device().id(), mayDivide)));
    return List.copyOf(kernels);
  }

  Bytes binary() {
    long[] size = {0};
    Calls.check(
        "give the program's binary",
        () ->
            CL.clGetProgramInfo(
                handle, CL.CL_PROGRAM_BINARY_SIZES, Long.BYTES, Pointer.to(size), null));
    MemorySegment binary = Arena.ofAuto().allocate(size[0]);
    Calls.check(
        "give the program's binary",
        () ->
            CL.clGetProgramInfo(
                handle,
                CL.CL_PROGRAM_BINARIES,
                Long.BYTES,
                Pointer.to(new long[] {binary.address()}),
                null));
    return Bytes.copyOf(binary.toArray(JAVA_BYTE));
  }

  @Override
  public void close() {
    kernels.forEach(kernel -> CL.clReleaseKernel(kernel.handle()));
    CL.clReleaseProgram(handle);
  }

  private static DriverProgram ofText(DriverContext context, String text) {
    return new DriverProgram(
        context,
        Calls.create(
            "take the source",
            status ->
                CL.clCreateProgramWithSource(
                    context.handle(), 1, new String[] {text}, null, status)));
  }

  private static DriverProgram link(DriverContext context, String name, List<DriverProgram> units) {
    cl_program[] inputs = units.stream().map(unit -> unit.handle).toArray(cl_program[]::new);
    int[] status = {CL.CL_SUCCESS};
    // PoCL describes parameters only if the link is asked to as well, which other drivers refuse.
    cl_program handle = null;
    for (String options : List.of(ARGUMENT_INFO, "")) {
      handle =
          Calls.create(
              "link " + name,
              _ ->
                  CL.clLinkProgram(
                      context.handle(),
                      1,
                      units.getFirst().devices(),
                      options,
                      inputs.length,
                      inputs,
                      null,
                      null,
                      status));
      if (status[0] != CL.CL_INVALID_LINKER_OPTIONS) {
        break;
      }
    }
    if (handle == null || handle.getNativePointer() == 0) {
      throw ErrorCode.LINK_FAILED.error(
          name
              + ": the OpenCL driver cannot link these; a function is undefined, or defined twice");
    }
    var linked = new DriverProgram(context, handle);
    linked.log = units.stream().map(DriverProgram::log).collect(joining("\n"));
    return linked.closedUnless(() -> linked.require(name, () -> status[0]));
  }

  private DriverProgram built(String name, String options) {
    return closedUnless(
        () -> require(name, () -> CL.clBuildProgram(handle, 1, devices(), options, null, null)));
  }

  private DriverProgram closedUnless(Runnable succeeds) {
    try {
      succeeds.run();
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private void require(String name, IntSupplier stage) {
    int status = Calls.status(stage);
    log =
        (log
                + "\n"
                + Calls.text(
                    (size, value, needed) ->
                        CL.clGetProgramBuildInfo(
                            handle,
                            context.device().id(),
                            CL.CL_PROGRAM_BUILD_LOG,
                            size,
                            value,
                            needed)))
            .strip();
    String report = "the OpenCL driver cannot build " + name + ":\n" + log;
    switch (status) {
      case CL.CL_LINK_PROGRAM_FAILURE -> throw ErrorCode.LINK_FAILED.error(report);
      case CL.CL_BUILD_PROGRAM_FAILURE, CL.CL_COMPILE_PROGRAM_FAILURE ->
          throw (LINK_ERROR.matcher(log).find() ? ErrorCode.LINK_FAILED : ErrorCode.COMPILE_FAILED)
              .error(report);
      default -> Calls.check(("build " + name + " " + log).strip(), () -> status);
    }
  }

  private cl_device_id[] devices() {
    return new cl_device_id[] {context.device().id()};
  }
}
