package org.enablegrid.transfer;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md. */
class ArchitectureTest {
  private static final String TOP = "org.enablegrid.transfer";
  private static final String CLI = TOP + ".cli..";

  /** A package may use its own row and those after it. */
  private static final List<List<String>> ROWS =
      List.of(
          List.of(".cli"),
          List.of(".diagnosis"),
          List.of(""),
          List.of(".internal.overview"),
          List.of(".internal.reconcile"),
          List.of(".internal.catalog"),
          List.of(".internal.rules"),
          List.of(".internal.plan", ".internal.serve", ".internal.dav"),
          List.of(".internal.monitor"),
          List.of(".internal.activity", ".internal.meter"),
          List.of(".internal.stream", ".internal.relay", ".internal.watch", ".internal.analysis"),
          List.of(".internal.composite"),
          List.of(".internal.remote", ".internal.local", ".internal.trial"),
          List.of(
              ".internal.engine",
              ".internal.wire",
              ".internal.tuning",
              ".internal.diagnosis",
              ".internal.journal",
              ".internal.stripe"),
          List.of(".internal.endpoint"),
          List.of(".internal.trace"),
          List.of(".storage", ".replica"),
          List.of(".internal.whole", ".internal.sweep", ".internal.load"),
          List.of(".model"),
          List.of(".internal.names", ".internal.zerocopy", ".internal.page"));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(TOP);

  private static int rowOf(JavaClass type) {
    String name = type.getPackageName().substring(TOP.length());
    for (int row = 0; row < ROWS.size(); row++) {
      for (String member : ROWS.get(row)) {
        if (name.equals(member) || (!member.isEmpty() && name.startsWith(member + "."))) {
          return row;
        }
      }
    }
    throw new AssertionError(type.getPackageName() + " is in no row");
  }

  @Test
  void noPackageUsesARowAboveIt() {
    assertThat(
            CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith(TOP))
                .filter(use -> rowOf(use.getOriginClass()) > rowOf(use.getTargetClass())))
        .isEmpty();
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("org.enablegrid.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theCommandUsesThePublicApiAlone() {
    noClasses()
        .that()
        .resideInAPackage(CLI)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.enablegrid..internal..", "io.netty..")
        .check(CLASSES);
  }

  @Test
  void ofCoresInternalsOnlyTheNetworkLayerIsUsed() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAPackage("org.enablegrid.internal..")
                .and(resideOutsideOfPackages("org.enablegrid.internal.net..")))
        .check(CLASSES);
  }

  @Test
  void theEngineAndTheControllerDoNoIo() {
    noClasses()
        .that()
        .resideInAnyPackage("..internal.engine..", "..internal.tuning..", "..internal.diagnosis..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.netty..", "java.nio.channels..", "..transfer.storage..", "..internal.wire..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Files.class)
        .check(CLASSES);
  }

  @Test
  void optionalLibrariesStayInTheirPackages() {
    noClasses()
        .that()
        .resideOutsideOfPackages(TOP, "..internal.meter")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.micrometer..")
        .check(CLASSES);
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal.remote..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("eu.emi..", "org.bouncycastle..")
        .check(CLASSES);
    noClasses()
        .that()
        .resideOutsideOfPackage(CLI)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("picocli..")
        .check(CLASSES);
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.sqlite..", "com.nimbusds..", "org.slf4j.simple..")
        .check(CLASSES);
  }

  @Test
  void onlyTheCatalogueKnowsDatabasesAndTheScheduler() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal.catalog")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.sql..",
            "javax.sql..",
            "org.flywaydb..",
            "com.zaxxer..",
            "com.github.kagkarlsson..",
            "org.postgresql..")
        .check(CLASSES);
  }

  @Test
  void nothingOfAClientLeadsToTheCatalogue() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "..internal.catalog", "..internal.reconcile", "..internal.overview")
        .and()
        .haveNameNotMatching(".*\\.(Replicas|TransferServer(\\$Builder)?)")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..internal.catalog", "..internal.reconcile")
        .check(CLASSES);
  }

  @Test
  void plansComeFromValuesAlone() {
    noClasses()
        .that()
        .resideInAPackage("..internal.rules")
        .should()
        .dependOnClassesThat(
            resideOutsideOfPackages(
                "java.lang..",
                "java.util",
                "java.util.function",
                "java.util.stream",
                "java.time..",
                "org.jspecify..",
                "..rules",
                "..replica",
                "..model"))
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(CLASSES);
  }

  @Test
  void theLibraryHasNoStaticMutableState() {
    DescribedPredicate<JavaClass> mutable =
        DescribedPredicate.describe(
            "mutable",
            type ->
                type.getPackageName().startsWith("java.util.concurrent")
                    || type.isAssignableTo(ThreadLocal.class));
    fields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat()
        .resideOutsideOfPackage(CLI)
        .should()
        .beFinal()
        .andShould()
        .notHaveRawType(mutable)
        .check(CLASSES);
  }

  @Test
  void theLibraryNeitherPrintsNorExitsNorTouchesTheWholeJvm() {
    noClasses()
        .that()
        .resideOutsideOfPackage(CLI)
        .should(ACCESS_STANDARD_STREAMS)
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "halt", int.class)
        .orShould()
        .callMethod(Runtime.class, "addShutdownHook", Thread.class)
        .orShould()
        .callMethod(System.class, "setProperty", String.class, String.class)
        .orShould()
        .callMethod(System.class, "getenv", String.class)
        .orShould()
        .callMethod(System.class, "getenv")
        .check(CLASSES);
  }
}
