<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gantry</groupId>
    <artifactId>gantry-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gantry-adapters-cuda</artifactId>
  <description>The CUDA device, and the PTX post-processor and linker.</description>

  <properties>
    <cuda.version>13.3-9.25-1.5.14</cuda.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.gantry</groupId>
      <artifactId>gantry-ports</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>cuda</artifactId>
      <version>${cuda.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- There is no CUDA for macOS, and so no native jar. -->
      <id>cuda-natives</id>
      <activation>
        <os>
          <family>!mac</family>
        </os>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.bytedeco</groupId>
          <artifactId>cuda</artifactId>
          <version>${cuda.version}</version>
          <classifier>${javacpp.natives}</classifier>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
