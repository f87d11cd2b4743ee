/** The values, errors and stored formats of Gantry. */
@SuppressWarnings("module") // The modules that share its other packages are built after it.
module dev.gantry.domain {
  requires transitive org.jspecify;

  exports dev.gantry.domain;
  exports dev.gantry.domain.binary;
  exports dev.gantry.domain.shader;
  exports dev.gantry.domain.codec to
      dev.gantry,
      dev.gantry.ports,
      dev.gantry.llvm,
      dev.gantry.cuda,
      dev.gantry.opencl,
      dev.gantry.vulkan,
      dev.gantry.metal;
  exports dev.gantry.domain.files to
      dev.gantry,
      dev.gantry.ports,
      dev.gantry.llvm,
      dev.gantry.cuda,
      dev.gantry.opencl,
      dev.gantry.vulkan,
      dev.gantry.metal;
  exports dev.gantry.domain.invoke to
      dev.gantry,
      dev.gantry.ports,
      dev.gantry.llvm,
      dev.gantry.cuda,
      dev.gantry.opencl,
      dev.gantry.vulkan,
      dev.gantry.metal;
  exports dev.gantry.domain.print to
      dev.gantry,
      dev.gantry.ports,
      dev.gantry.llvm,
      dev.gantry.cuda,
      dev.gantry.opencl,
      dev.gantry.vulkan,
      dev.gantry.metal;
  exports dev.gantry.domain.process to
      dev.gantry,
      dev.gantry.ports,
      dev.gantry.llvm,
      dev.gantry.cuda,
      dev.gantry.opencl,
      dev.gantry.vulkan,
      dev.gantry.metal;
  exports dev.gantry.domain.route to
      dev.gantry,
      dev.gantry.ports;
}
