package dev.gantry;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class ArchitectureTest {
  private static final JavaClasses GANTRY =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("dev.gantry");

  private static final List<String> ADAPTERS =
      Stream.of("llvm", "cuda", "opencl", "vulkan", "metal")
          .map(name -> "dev.gantry." + name + "..")
          .toList();
  private static final String DOMAIN = "dev.gantry.domain..";
  private static final String PORTS = "dev.gantry.ports..";
  private static final String GUICE = "com.google.inject..";

  @Test
  void theDomainUsesOnlyTheJdk() {
    usesOnly(DOMAIN);
  }

  @Test
  void thePortsUseOnlyTheDomainAndInOnePackageGuice() {
    usesOnly("dev.gantry.ports", DOMAIN);
    usesOnly("dev.gantry.ports.plugin", DOMAIN, PORTS, GUICE);
  }

  @Test
  void theMainPortsArePureInterfaces() {
    classes()
        .that()
        .haveNameMatching(
            "dev\\.gantry\\.ports\\.(DeviceRuntime|Linker|PostProcessor|SymbolResolver)")
        .should()
        .beInterfaces()
        .check(GANTRY);
  }

  @Test
  void anAdapterUsesOnlyThePortsAndItsOwnLibraries() {
    usesOnly("dev.gantry.llvm..", DOMAIN, PORTS, GUICE, "org.bytedeco..", "org.lwjgl..");
    usesOnly("dev.gantry.cuda..", DOMAIN, PORTS, GUICE, "org.bytedeco..");
    usesOnly("dev.gantry.opencl..", DOMAIN, PORTS, GUICE, "org.jocl..");
    usesOnly("dev.gantry.vulkan..", DOMAIN, PORTS, GUICE, "org.lwjgl..");
    usesOnly("dev.gantry.metal..", DOMAIN, PORTS, GUICE, "org.lwjgl..");
  }

  @Test
  void nothingNamesAnAdapter() {
    ADAPTERS.forEach(adapter -> isUsedOnlyBy(adapter, adapter));
  }

  @Test
  void onlyOnePackageHoldsLlvmsHandles() {
    isUsedOnlyBy("org.bytedeco.llvm..", "dev.gantry.llvm.ir");
  }

  @Test
  void theCpuDeviceDoesNotLoadLlvm() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.gantry.llvm.cpu", "dev.gantry.llvm.abi")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.gantry.llvm.ir")
        .check(GANTRY);
  }

  @Test
  void onlyTheCommandLineUsesPicocli() {
    isUsedOnlyBy("picocli..", "dev.gantry.cli");
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(GANTRY);
  }

  private static void usesOnly(String own, String... others) {
    String[] allowed =
        Stream.concat(Stream.of(own, "java..", "org.jspecify.."), Stream.of(others))
            .toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage(own)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(GANTRY);
  }

  private static void isUsedOnlyBy(String used, String user) {
    noClasses()
        .that()
        .resideOutsideOfPackage(user)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(used)
        .check(GANTRY);
  }
}
