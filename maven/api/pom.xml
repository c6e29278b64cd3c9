<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>interleaf</groupId>
    <artifactId>interleaf-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>interleaf-api</artifactId>
  <name>interleaf API</name>
  <description>The annotation InterleafTest, Verify and TestJPF</description>

  <dependencies>
    <dependency>
      <groupId>interleaf</groupId>
      <artifactId>interleaf-binaries</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <version>5.11.4</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>../../java/src</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- The runner is of use only inside the checker, which carries it. -->
          <excludes>
            <exclude>interleaf/runner/**</exclude>
          </excludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>interleaf.api</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
