<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.enablegrid</groupId>
    <artifactId>enable</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>enable-examples</artifactId>
  <description>Short programs that use the public API.</description>

  <dependencies>
    <dependency>
      <groupId>org.enablegrid</groupId>
      <artifactId>enable-transfer</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
