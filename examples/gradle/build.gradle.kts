// `gradle test` checks the tests marked @InterleafTest, and `interleaf test --build` all of them.
plugins {
    java
}

repositories {
    mavenLocal()
    mavenCentral()
}

dependencies {
    testImplementation("interleaf:interleaf-api:0.1.0")
    testImplementation("org.junit.jupiter:junit-jupiter:5.11.4")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

// The sources are those of the Maven example.
sourceSets.main { java.setSrcDirs(listOf("../maven/src/main/java")) }
sourceSets.test { java.setSrcDirs(listOf("../maven/src/test/java")) }

tasks.test {
    useJUnitPlatform()
    systemProperty("opening.balance", "10")
    testLogging.exceptionFormat = org.gradle.api.tasks.testing.logging.TestExceptionFormat.FULL
}
