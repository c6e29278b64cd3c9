package overlay.java.lang.reflect;

public class ReflectAccess_ {}
