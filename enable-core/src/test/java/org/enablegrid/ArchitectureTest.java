package org.enablegrid;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.enablegrid");

  @Test
  void packagesFormNoCycle() {
    slices().matching("org.(**)").should().beFreeOfCycles().check(CORE);
  }

  @Test
  void thePublicApiKnowsNeitherNettyNorXml() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal..")
        .and()
        .haveNameNotMatching(".*\\.TunedBootstraps(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.netty..", "org.apache..", "org.xml..")
        .check(CORE);
  }

  @Test
  void estimatorsKnowNoSockets() {
    noClasses()
        .that()
        .resideInAnyPackage("..history", "..advice")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.netty..", "..probe", "..train", "..rpc")
        .check(CORE);
  }

  @ParameterizedTest
  @CsvSource({
    "org.sqlite.., history",
    "java.sql.., history",
    "org.apache.xmlrpc.., rpc",
    "com.fasterxml.., util",
    "com.nimbusds.., net",
    "org.bouncycastle.., net"
  })
  void eachLibraryStaysInOnePackage(String library, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.enablegrid.internal." + home)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CORE);
  }

  @Test
  void onlyBuildersAndMetersKnowMicrometer() {
    noClasses()
        .that()
        .resideOutsideOfPackages("org.enablegrid", "..internal.meter")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.micrometer..")
        .check(CORE);
  }

  @Test
  void isAGuestInTheJvm() {
    fields().that().areStatic().should().beFinal().check(CORE);
    NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(CORE);
    noClasses()
        .should()
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .callMethod(System.class, "setProperty", String.class, String.class)
        .check(CORE);
  }
}
