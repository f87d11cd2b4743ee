// The compilers, the CPU device and the JIT. It is open so that Guice can create its classes.
open module dev.gantry.llvm {
  requires transitive dev.gantry.ports;
  requires org.bytedeco.llvm;
  requires org.lwjgl.natives;
  requires org.lwjgl.shaderc.natives;

  exports dev.gantry.llvm;

  provides dev.gantry.ports.plugin.BackendModule with
      dev.gantry.llvm.LlvmModule;
}
