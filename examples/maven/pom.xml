<?xml version="1.0" encoding="UTF-8"?>
<!-- mvn test  checks the tests marked @InterleafTest, and  mvn interleaf:check  all of them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>account</artifactId>
  <version>1.0</version>

  <properties>
    <maven.compiler.release>11</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.11.4</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>interleaf</groupId>
      <artifactId>interleaf-api</artifactId>
      <version>0.1.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <systemPropertyVariables>
            <opening.balance>10</opening.balance>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <groupId>interleaf</groupId>
        <artifactId>interleaf-maven-plugin</artifactId>
        <version>0.1.0</version>
      </plugin>
    </plugins>
  </build>
</project>
