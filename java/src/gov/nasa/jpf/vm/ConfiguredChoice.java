package gov.nasa.jpf.vm;

/** JPF's choice generators that are described by keys: {@code size.class}, {@code size.min} and so on. */
final class ConfiguredChoice {
    private ConfiguredChoice() {}

    static int ofInt(String name) {
        try {
            return chooseInt(name);
        } catch (NumberFormatException | ArithmeticException mistake) {
            throw unusable(name, mistake);
        }
    }

    static double ofDouble(String name) {
        try {
            return chooseDouble(name);
        } catch (NumberFormatException mistake) {
            throw unusable(name, mistake);
        }
    }

    private static int chooseInt(String name) {
        String generator = required(name, "class");
        if (generator.endsWith(".IntIntervalGenerator")) {
            long min = Integer.parseInt(required(name, "min"));
            long max = Integer.parseInt(required(name, "max"));
            String given = Verify.getProperty(name + ".delta");
            long delta = given == null ? 1 : Integer.parseInt(given);
            long steps = Verify.getInt(0, (int) (Math.abs(max - min) / Math.abs(delta)));
            return (int) ((delta > 0 ? Math.min(min, max) : Math.max(min, max)) + steps * delta);
        }
        if (generator.endsWith(".IntChoiceFromSet") || generator.endsWith(".IntChoiceFromList")) {
            return Integer.parseInt(listed(name));
        }
        throw unknown(name, generator);
    }

    private static double chooseDouble(String name) {
        String generator = required(name, "class");
        if (generator.endsWith(".DoubleThresholdGenerator")) {
            String[] keys = {"low", "threshold", "high"};
            return Double.parseDouble(required(name, keys[Verify.index(keys.length)]));
        }
        if (generator.endsWith(".DoubleChoiceFromSet") || generator.endsWith(".DoubleChoiceFromList")) {
            return Double.parseDouble(listed(name));
        }
        throw unknown(name, generator);
    }

    private static String listed(String name) {
        String[] values = required(name, "values").replace(';', ',').split(",");
        return values[Verify.index(values.length)].trim();
    }

    private static String required(String name, String part) {
        String value = Verify.getProperty(name + "." + part);
        if (value == null) {
            throw Verify.refuse("the configuration has no key " + name + "." + part);
        }
        return value;
    }

    private static RuntimeException unknown(String name, String generator) {
        return Verify.refuse(name + ".class: interleaf has no generator " + generator + " for this type.");
    }

    private static RuntimeException unusable(String name, RuntimeException mistake) {
        return Verify.refuse("the keys " + name + ".* must hold numbers, and a delta other than 0: " + mistake.getMessage());
    }
}
