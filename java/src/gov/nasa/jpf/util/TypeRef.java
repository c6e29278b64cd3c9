package gov.nasa.jpf.util;

/** The name of a class that need not be loadable, such as a property's. */
public class TypeRef {
    private final String name;

    public TypeRef(String name) {
        this.name = name;
    }

    @Override
    public String toString() {
        return name;
    }
}
