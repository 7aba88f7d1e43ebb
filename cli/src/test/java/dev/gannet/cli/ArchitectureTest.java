package dev.gannet.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.gannet");

  @Test
  void adaptersKnowOnlyTheCoreAndOnlyTheRuntimeKnowsThem() {
    var layers =
        Architectures.layeredArchitecture()
            .consideringOnlyDependenciesInLayers()
            .layer("core")
            .definedBy("dev.gannet.core..")
            .layer("runtime")
            .definedBy("dev.gannet.runtime..")
            .layer("cli")
            .definedBy("dev.gannet.cli..")
            .whereLayer("core")
            .mayNotAccessAnyLayer()
            .whereLayer("cli")
            .mayOnlyAccessLayers("runtime", "core");
    for (String adapter : List.of("index", "inference", "storage", "ingest", "server")) {
      layers =
          layers
              .layer(adapter)
              .definedBy("dev.gannet." + adapter + "..")
              .whereLayer(adapter)
              .mayOnlyAccessLayers("core");
    }
    layers.whereLayer("cli").mayNotBeAccessedByAnyLayer().check(CLASSES);
  }

  @ParameterizedTest
  @CsvSource({
    "io.vertx..,storage server runtime",
    "org.apache.lucene..,index",
    "ai.onnxruntime..,inference",
    "ai.djl..,inference",
    "org.apache.tika..,ingest",
    "io.temporal..,ingest"
  })
  void eachLibraryStaysInItsModules(String library, String modules) {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            Stream.of(modules.split(" ", -1))
                .map(module -> "dev.gannet." + module + "..")
                .toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CLASSES);
  }
}
