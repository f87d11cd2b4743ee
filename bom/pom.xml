<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would reach those who import it. -->
  <groupId>dev.gantry</groupId>
  <artifactId>gantry-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <description>The versions of Gantry's artifacts that belong together.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.gantry</groupId>
        <artifactId>gantry-domain</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gantry</groupId>
        <artifactId>gantry-ports</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gantry</groupId>
        <artifactId>gantry-ports</artifactId>
        <version>${project.version}</version>
        <type>test-jar</type>
      </dependency>
      <dependency>
        <groupId>dev.gantry</groupId>
        <artifactId>gantry-adapters-llvm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gantry</groupId>
        <artifactId>gantry-adapters-cuda</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gantry</groupId>
        <artifactId>gantry-adapters-opencl</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gantry</groupId>
        <artifactId>gantry-adapters-vulkan</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gantry</groupId>
        <artifactId>gantry-adapters-metal</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gantry</groupId>
        <artifactId>gantry-app</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.1.4</version>
      </plugin>
    </plugins>
  </build>
</project>
