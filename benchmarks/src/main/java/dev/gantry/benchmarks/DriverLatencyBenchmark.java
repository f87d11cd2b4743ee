package dev.gantry.benchmarks;

import java.util.concurrent.TimeUnit;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The latencies of the OpenCL driver that {@code OCL_ICD_VENDORS} selects, straight through JOCL.
 * They stand beside those of {@link LatencyBenchmark} and {@link LaunchBenchmark}.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class DriverLatencyBenchmark {
  private static final long BYTES = (long) LatencyKernels.SIZE * Float.BYTES;

  private final long[] global = {LatencyKernels.SIZE};
  private final cl_context context;
  private final cl_command_queue queue;
  private final cl_mem x;
  private final cl_mem y;
  private final cl_kernel bound;

  public DriverLatencyBenchmark() {
    CL.setExceptionsEnabled(true);
    var platforms = new cl_platform_id[1];
    CL.clGetPlatformIDs(1, platforms, null);
    var devices = new cl_device_id[1];
    CL.clGetDeviceIDs(platforms[0], CL.CL_DEVICE_TYPE_ALL, 1, devices, null);
    context = CL.clCreateContext(null, 1, devices, null, null, null);
    queue = CL.clCreateCommandQueueWithProperties(context, devices[0], null, null);
    x = zeros(context);
    y = zeros(context);
    bound = build(LatencyKernels.unseen(1, 0));
  }

  @Benchmark
  public float[] newSource() {
    return firstResult(LatencyKernels.unseen(1, 0));
  }

  @Benchmark
  public float[] oneOfHundredKernels() {
    return firstResult(LatencyKernels.unseen(100, 0));
  }

  @Benchmark
  public float[] tenLines() {
    return firstResult(LatencyKernels.unseen(1, 10));
  }

  @Benchmark
  public float[] hundredLines() {
    return firstResult(LatencyKernels.unseen(1, 100));
  }

  @Benchmark
  @OutputTimeUnit(TimeUnit.MICROSECONDS)
  public void launchAndWait() {
    CL.clEnqueueNDRangeKernel(queue, bound, 1, null, global, null, 0, null, null);
    CL.clFinish(queue);
  }

  private float[] firstResult(String source) {
    cl_kernel kernel = build(source);
    float[] result = new float[LatencyKernels.SIZE];
    CL.clEnqueueNDRangeKernel(queue, kernel, 1, null, global, null, 0, null, null);
    CL.clEnqueueReadBuffer(queue, y, true, 0, BYTES, Pointer.to(result), 0, null, null);
    CL.clReleaseKernel(kernel);
    return result;
  }

  private cl_kernel build(String source) {
    cl_program program =
        CL.clCreateProgramWithSource(context, 1, new String[] {source}, null, null);
    CL.clBuildProgram(program, 0, null, null, null, null);
    cl_kernel kernel = CL.clCreateKernel(program, "k0", null);
    CL.clReleaseProgram(program);
    CL.clSetKernelArg(kernel, 0, Sizeof.cl_float, Pointer.to(new float[] {2}));
    CL.clSetKernelArg(kernel, 1, Sizeof.cl_mem, Pointer.to(x));
    CL.clSetKernelArg(kernel, 2, Sizeof.cl_mem, Pointer.to(y));
    CL.clSetKernelArg(kernel, 3, Sizeof.cl_int, Pointer.to(new int[] {LatencyKernels.SIZE}));
    return kernel;
  }

  private static cl_mem zeros(cl_context context) {
    return CL.clCreateBuffer(
        context, CL.CL_MEM_COPY_HOST_PTR, BYTES, Pointer.to(new float[LatencyKernels.SIZE]), null);
  }
}
