package interleaf.host;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A class with one static method that makes a test's instances and calls its methods. It is written
 * as bytecode, so that neither reflection nor a test framework has to run inside the checker.
 */
public final class Launcher {
    private static final int UTF8 = 1;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;
    private static final int NAME_AND_TYPE = 12;

    private static final int ALOAD = 25;
    private static final int ASTORE = 58;
    private static final int DUP = 89;
    private static final int RETURN = 177;
    private static final int INVOKEVIRTUAL = 182;
    private static final int INVOKESPECIAL = 183;
    private static final int INVOKESTATIC = 184;
    private static final int NEW = 187;

    private static final int JAVA_8 = 52;

    /** interleaf lets such a class call methods that are not public. */
    private static final int SYNTHETIC = 0x1000;

    private final List<Class<?>> classes;
    private final String methodName;
    private final List<Call> calls = new ArrayList<>();

    private static final class Call {
        final int level;
        final Method method;

        Call(int level, Method method) {
            this.level = level;
            this.method = method;
        }
    }

    /** {@code classes} are the test's class and, before it, those that enclose it as an inner class. */
    public Launcher(List<Class<?>> classes, String methodName) {
        this.classes = classes;
        this.methodName = methodName;
    }

    /** Adds a call on the instance of {@code classes.get(level)}, which is made when first needed. */
    public void call(int level, Method method) {
        if (method.getParameterCount() > 0 || method.getReturnType() != void.class) {
            throw new IllegalArgumentException("interleaf can call only void methods without parameters: " + method);
        }
        calls.add(new Call(level, method));
    }

    Class<?> testClass() {
        return classes.get(classes.size() - 1);
    }

    String className() {
        return testClass().getName() + "$Check";
    }

    String entry() {
        return methodName + "()V";
    }

    void writeTo(Path classPathEntry) throws IOException {
        Path file = classPathEntry.resolve(className().replace('.', '/') + ".class");
        Files.createDirectories(file.getParent());
        Files.write(file, classFile());
    }

    private byte[] classFile() throws IOException {
        Constants constants = new Constants();
        Bytes code = code(constants);
        Bytes body = new Bytes();
        body.shorts(Modifier.PUBLIC | SYNTHETIC, constants.type(className()), constants.type("java.lang.Object"));
        body.shorts(0, 0, 1); // interfaces, fields, methods
        body.shorts(Modifier.PUBLIC | Modifier.STATIC, constants.text(methodName), constants.text("()V"));
        body.shorts(1, constants.text("Code"));
        body.writeInt(code.size() + 12);
        body.shorts(3, classes.size()); // stack, locals
        body.writeInt(code.size());
        body.write(code.toArray());
        body.shorts(0, 0, 0); // handlers, the code's attributes, the class's attributes

        Bytes file = new Bytes();
        file.shorts(0xCAFE, 0xBABE, 0, JAVA_8, constants.count + 1);
        file.write(constants.bytes.toArray());
        file.write(body.toArray());
        return file.toArray();
    }

    private Bytes code(Constants constants) throws IOException {
        Bytes code = new Bytes();
        int made = 0;
        for (Call call : calls) {
            Class<?> owner = call.method.getDeclaringClass();
            if (Modifier.isStatic(call.method.getModifiers())) {
                code.instruction(INVOKESTATIC, constants.method(owner, call.method.getName()));
                continue;
            }
            while (made <= call.level) {
                construct(made++, code, constants);
            }
            Class<?> receiver = owner.isInterface() ? classes.get(call.level) : owner;
            code.write(new byte[] {ALOAD, (byte) call.level});
            code.instruction(INVOKEVIRTUAL, constants.method(receiver, call.method.getName()));
        }
        code.write(RETURN);
        return code;
    }

    private void construct(int level, Bytes code, Constants constants) throws IOException {
        Class<?> type = classes.get(level);
        Class<?>[] outer = level == 0 ? new Class<?>[0] : new Class<?>[] {type.getEnclosingClass()};
        try {
            type.getDeclaredConstructor(outer);
        } catch (NoSuchMethodException absent) {
            throw new IllegalArgumentException("interleaf needs a constructor without parameters in " + type);
        }
        code.instruction(NEW, constants.type(type.getName()));
        code.write(DUP);
        if (level > 0) {
            code.write(new byte[] {ALOAD, (byte) (level - 1)});
        }
        code.instruction(INVOKESPECIAL, constants.method(type, "<init>", outer));
        code.write(new byte[] {ASTORE, (byte) level});
    }

    /** The constant pool. Each method appends an entry and returns its index. */
    private static final class Constants {
        final Bytes bytes = new Bytes();
        int count;

        int text(String text) throws IOException {
            bytes.write(UTF8);
            bytes.writeUTF(text);
            return ++count;
        }

        int type(String name) throws IOException {
            return add(CLASS, text(name.replace('.', '/')));
        }

        int method(Class<?> owner, String name, Class<?>... parameters) throws IOException {
            String descriptor = MethodType.methodType(void.class, parameters).toMethodDescriptorString();
            int signature = add(NAME_AND_TYPE, text(name), text(descriptor));
            return add(owner.isInterface() ? INTERFACE_METHOD : METHOD, type(owner.getName()), signature);
        }

        private int add(int tag, int... indices) throws IOException {
            bytes.write(tag);
            bytes.shorts(indices);
            return ++count;
        }
    }

    private static final class Bytes extends DataOutputStream {
        Bytes() {
            super(new ByteArrayOutputStream());
        }

        void shorts(int... values) throws IOException {
            for (int value : values) {
                writeShort(value);
            }
        }

        void instruction(int opcode, int constant) throws IOException {
            write(opcode);
            writeShort(constant);
        }

        byte[] toArray() {
            return ((ByteArrayOutputStream) out).toByteArray();
        }
    }
}
