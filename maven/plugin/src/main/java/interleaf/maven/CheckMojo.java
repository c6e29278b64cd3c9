package interleaf.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import interleaf.host.Binary;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Component;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.cli.CommandLineUtils;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** Runs {@code interleaf test} on the project's JUnit tests. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.TEST_COMPILE)
public final class CheckMojo extends AbstractMojo {
    /** Classes, packages or {@code Class#method}. Without any, all tests are checked. */
    @Parameter(property = "interleaf.tests")
    private List<String> tests = new ArrayList<>();

    /** More words for the command line, such as {@code --seconds 10}. */
    @Parameter(property = "interleaf.options")
    private String options;

    @Parameter(property = "interleaf.skip", defaultValue = "false")
    private boolean skip;

    @Parameter(defaultValue = "${project}", readonly = true)
    private MavenProject project;

    @Parameter(defaultValue = "${session}", readonly = true)
    private MavenSession session;

    @Component
    private RepositorySystem repositories;

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (skip || !new File(project.getBuild().getTestOutputDirectory()).isDirectory()) {
            getLog().info(skip ? "The check is skipped." : "There are no tests to check.");
            return;
        }
        try {
            Path folder = Files.createDirectories(Paths.get(project.getBuild().getDirectory(), "interleaf-reports"));
            List<String> words = new ArrayList<>(Arrays.asList("test", writeSettings(folder).toString()));
            words.add("--junit-xml=" + folder.resolve("TEST-interleaf.xml"));
            words.addAll(properties());
            words.addAll(split(options));
            words.addAll(tests);
            int status = run(words);
            if (status != 0) {
                throw new MojoFailureException("Some tests do not pass under interleaf (status " + status + "). See their rows above.");
            }
        } catch (IOException | DependencyResolutionRequiredException | ArtifactResolutionException problem) {
            throw new MojoExecutionException("cannot run interleaf: " + problem.getMessage(), problem);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("the check was interrupted", interrupt);
        }
    }

    /** These go in a file, as a class path can be too long for a command line. */
    private Path writeSettings(Path folder) throws IOException, DependencyResolutionRequiredException, ArtifactResolutionException {
        List<String> classPath = new ArrayList<>(project.getTestClasspathElements());
        addPart(classPath, "org.junit.platform:junit-platform-engine", "org.junit.platform:junit-platform-commons");
        addPart(classPath, "org.junit.platform:junit-platform-launcher", "org.junit.platform:junit-platform-commons");
        addPart(classPath, "org.junit.jupiter:junit-jupiter-engine", "org.junit.jupiter:junit-jupiter-api");
        Properties settings = new Properties();
        settings.setProperty("classpath", Binary.pathList(classPath));
        Binary.ownJdk().ifPresent(home -> settings.setProperty("jdk", home));
        Path file = folder.resolve("tests.jpf");
        try (Writer writer = Files.newBufferedWriter(file, UTF_8)) {
            settings.store(writer, null);
        }
        return file;
    }

    /** As Surefire does, adds a part of JUnit that the project does not name, in the version of one that it has. */
    private void addPart(List<String> classPath, String part, String needer) throws ArtifactResolutionException {
        Artifact present = project.getArtifactMap().get(needer);
        if (present != null && !project.getArtifactMap().containsKey(part)) {
            ArtifactRequest request =
                    new ArtifactRequest(new DefaultArtifact(part + ":" + present.getVersion()), project.getRemoteProjectRepositories(), null);
            classPath.add(repositories.resolveArtifact(session.getRepositorySession(), request).getArtifact().getFile().getPath());
        }
    }

    /** Those that Surefire would give to the tests, each as {@code -Dkey=value}. */
    private List<String> properties() throws MojoExecutionException {
        Plugin surefire = project.getPlugin("org.apache.maven.plugins:maven-surefire-plugin");
        Xpp3Dom settings = surefire == null || surefire.getConfiguration() == null ? new Xpp3Dom("") : (Xpp3Dom) surefire.getConfiguration();
        Xpp3Dom line = settings.getChild("argLine");
        Xpp3Dom variables = settings.getChild("systemPropertyVariables");
        String arguments = line != null ? line.getValue() : project.getProperties().getProperty("argLine");
        List<String> words = split(arguments);
        words.removeIf(word -> !word.startsWith("-D"));
        words.add("-Dbasedir=" + project.getBasedir());
        for (Xpp3Dom variable : variables == null ? new Xpp3Dom[0] : variables.getChildren()) {
            words.add("-D" + variable.getName() + "=" + (variable.getValue() == null ? "" : variable.getValue()));
        }
        session.getUserProperties().forEach((name, value) -> words.add("-D" + name + "=" + value));
        return words;
    }

    /** Into words, as a shell would. The line may be null. */
    private static List<String> split(String line) throws MojoExecutionException {
        try {
            return new ArrayList<>(Arrays.asList(CommandLineUtils.translateCommandline(line)));
        } catch (Exception unbalancedQuotes) {
            throw new MojoExecutionException(unbalancedQuotes.getMessage(), unbalancedQuotes);
        }
    }

    private int run(List<String> words) throws IOException, InterruptedException {
        Process process = Binary.start(Binary.command(words).directory(project.getBasedir()).redirectErrorStream(true));
        try (BufferedReader output = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))) {
            output.lines().forEach(getLog()::info);
            return process.waitFor();
        } finally {
            process.destroy();
        }
    }
}
