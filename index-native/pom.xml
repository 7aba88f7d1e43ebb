<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.gannet</groupId>
    <artifactId>gannet</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>gannet-index-native</artifactId>
  <description>Immutable segments: off-heap HNSW, Lucene BM25 and permission bitmaps.</description>

  <dependencies>
    <dependency>
      <groupId>dev.gannet</groupId>
      <artifactId>gannet-engine-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-core</artifactId>
      <version>${lucene.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-analysis-common</artifactId>
      <version>${lucene.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-analysis-icu</artifactId>
      <version>${lucene.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>kernels-at-128-bits</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <test>KernelsTest,VectorSearchTest#recallHolds*</test>
              <argLine>"@${maven.multiModuleProjectDirectory}/.mvn/runtime.options" -XX:MaxVectorSize=16 -Dgannet.vectorBytes=16</argLine>
            </configuration>
          </execution>
          <execution>
            <id>kernels-at-256-bits</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <test>KernelsTest,VectorSearchTest#recallHolds*</test>
              <argLine>"@${maven.multiModuleProjectDirectory}/.mvn/runtime.options" -XX:MaxVectorSize=32 -Dgannet.vectorBytes=32</argLine>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
