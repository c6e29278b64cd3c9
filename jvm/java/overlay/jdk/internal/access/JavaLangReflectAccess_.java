package overlay.jdk.internal.access;

public interface JavaLangReflectAccess_ {}
