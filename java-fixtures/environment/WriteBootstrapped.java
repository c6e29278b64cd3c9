import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the class `Bootstrapped`, with dynamic constants and a call site such as javac never emits. Needs JDK 24. */
public class WriteBootstrapped {
    static int bootstraps;

    public static Object count(MethodHandles.Lookup lookup, String name, Class<?> type, Object... extras) {
        return lookup.lookupClass().getName() + " " + name + " " + java.util.List.of(extras) + " " + ++bootstraps;
    }

    public static CallSite link(MethodHandles.Lookup lookup, String name, MethodType type, MethodHandle target, long bound) {
        return new MutableCallSite(MethodHandles.insertArguments(target, 1, bound).asType(type));
    }

    public static void show(Object value) {
        System.out.println("[" + value + "]");
    }

    public static void main(String[] args) throws Exception {
        ClassDesc self = ClassDesc.of("WriteBootstrapped");
        MethodTypeDesc show = MethodTypeDesc.of(CD_void, CD_Object);
        DirectMethodHandleDesc max = MethodHandleDesc.ofMethod(
                DirectMethodHandleDesc.Kind.STATIC, ClassDesc.of("java.lang.Math"), "max", MethodTypeDesc.of(CD_long, CD_long, CD_long));
        ConstantDesc state = Enum.EnumDesc.of(ClassDesc.of("java.lang.Thread$State"), "NEW");
        ConstantDesc counted = DynamicConstantDesc.ofNamed(
                ofConstantBootstrap(self, "count", CD_Object, CD_Object.arrayType()), "first", CD_String, 1.5, state, CD_int);
        ConstantDesc computed = DynamicConstantDesc.ofNamed(BSM_INVOKE, "_", CD_Object, max, 3L, 4L);
        DynamicCallSiteDesc site = DynamicCallSiteDesc.of(
                ofCallsiteBootstrap(self, "link", CD_CallSite, CD_MethodHandle, CD_long), "_", MethodTypeDesc.of(CD_Object, CD_int), max, 7L);
        Files.write(Path.of(args[0], "Bootstrapped.class"), ClassFile.of().build(ClassDesc.of("Bootstrapped"), type -> type
                .withMethodBody("main", MethodTypeDesc.of(CD_void, CD_String.arrayType()), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC, code -> {
                    for (ConstantDesc constant : new ConstantDesc[] {counted, counted, computed, TRUE, max, show}) {
                        code.ldc(constant).invokestatic(self, "show", show);
                    }
                    code.bipush(9).invokedynamic(site).invokestatic(self, "show", show).return_();
                })));
    }
}
