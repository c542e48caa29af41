package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What docs/library.md promises of both modules, and japicmp cannot hold. */
class PublicApiTest {
  @Test
  void showsNeitherNettyNorInternals() {
    List<JavaClass> api =
        new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .withImportOption(
                    file -> !file.contains("/internal/") && !file.contains("/testing/"))
                .importPackages("org.enablegrid")
                .stream()
                .filter(type -> isShown(type) && !type.getSimpleName().equals("TunedBootstraps"))
                .toList();

    assertThat(
            api.stream()
                .flatMap(type -> type.getAllMembers().stream())
                .filter(member -> isShown(member) && !isConstructorOfPortOwner(member)))
        .isNotEmpty()
        .noneMatch(member -> isHidden(member.getOwner()))
        .allMatch(
            member -> member.getAllInvolvedRawTypes().stream().noneMatch(PublicApiTest::isHidden));
    assertThat(api.stream().flatMap(type -> type.getAllRawInterfaces().stream()))
        .noneMatch(PublicApiTest::isHidden);
    assertThat(api.stream().flatMap(type -> type.getAllRawSuperclasses().stream()))
        .filteredOn(PublicApiTest::isHidden)
        .extracting(JavaClass::getSimpleName)
        .containsExactly("PortOwner");
  }

  @ParameterizedTest
  @CsvSource({
    "org.enablegrid.spi.Probe, name run",
    "org.enablegrid.spi.AggregationPolicy, aggregateOf",
    "org.enablegrid.transfer.model.TransferListener, ''",
    "org.enablegrid.transfer.storage.DirectoryReader, close next",
    "org.enablegrid.transfer.storage.JoinedFile, close flush write",
    "org.enablegrid.transfer.storage.ReadableFile, close read",
    "org.enablegrid.transfer.storage.StagedFile,"
        + " abort close commit flush read sizeBytes write writeJournal",
    "org.enablegrid.transfer.storage.Storage, close createDirectory createLink delete"
        + " flushDirectory list open readJournal setDirectoryAttributes stage stat"
  })
  void whatUsersImplementGainsOnlyDefaultMethods(Class<?> type, String required) {
    List<String> names =
        Arrays.stream(type.getMethods())
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .map(Method::getName)
            .sorted()
            .toList();

    assertThat(String.join(" ", names)).isEqualTo(required);
  }

  private static boolean isShown(HasModifiers element) {
    return element.getModifiers().contains(JavaModifier.PUBLIC)
        || element.getModifiers().contains(JavaModifier.PROTECTED);
  }

  /** Constructors are not inherited, and its one subclass is final. */
  private static boolean isConstructorOfPortOwner(JavaMember member) {
    return member.getFullName().contains(".PortOwner.<init>");
  }

  private static boolean isHidden(JavaClass type) {
    String name = type.getName();
    return name.contains("io.netty")
        || name.contains("xmlrpc")
        || name.matches(".*org\\.enablegrid.*\\.internal\\..*");
  }
}
