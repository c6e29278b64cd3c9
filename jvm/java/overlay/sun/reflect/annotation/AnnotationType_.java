package overlay.sun.reflect.annotation;

public class AnnotationType_ {}
