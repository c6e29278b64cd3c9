<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>interleaf</groupId>
    <artifactId>interleaf-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>interleaf-binaries</artifactId>
  <name>interleaf binaries</name>
  <description>The interleaf command for each platform</description>

  <properties>
    <!-- It holds a folder for each platform, as in linux-x86_64/interleaf and windows-x86_64/interleaf.exe. -->
    <interleaf.binaries>${project.basedir}/platforms</interleaf.binaries>
  </properties>

  <build>
    <resources>
      <resource>
        <directory>${interleaf.binaries}</directory>
        <targetPath>interleaf/bin</targetPath>
        <includes>
          <include>*/interleaf</include>
          <include>*/interleaf.exe</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <requireFilesExist>
                  <files>
                    <file>${interleaf.binaries}</file>
                  </files>
                  <message>Name the folder of the binaries with -Dinterleaf.binaries.</message>
                </requireFilesExist>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
