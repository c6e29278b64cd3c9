package gov.nasa.jpf.vm;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Builds objects from JSON, guided by their types. Strings may have single quotes, and a value may be a choice. */
final class JsonReader {
    private static final String PUNCTUATION = "{}[](),:";

    private final String text;
    private int position;

    private JsonReader(String text) {
        this.text = text;
    }

    static Object read(Class<?> type, String text) {
        JsonReader reader = new JsonReader(text);
        Object value = reader.value(type);
        if (reader.peek() != 0) {
            throw reader.mistake("the end");
        }
        return value;
    }

    private Object value(Class<?> type) {
        if (skip('{')) {
            return object(type);
        }
        if (skip('[')) {
            return array(type.getComponentType());
        }
        if (peek() == '"' || peek() == '\'') {
            String string = string();
            return (type == char.class || type == Character.class) && string.length() == 1 ? (Object) string.charAt(0) : string;
        }
        String word = word();
        return scalar(type, skip('(') ? choice(word) : word);
    }

    private Object object(Class<?> type) {
        Object object = Verify.allocate(type);
        for (boolean first = true; hasMore(first, '}'); first = false) {
            Field field = field(type, string());
            expect(':');
            field.setAccessible(true);
            try {
                field.set(object, value(field.getType()));
            } catch (IllegalAccessException | IllegalArgumentException unfit) {
                throw mistake("a value that suits " + field.getName());
            }
        }
        return object;
    }

    private Field field(Class<?> type, String name) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    return field;
                }
            }
        }
        throw mistake("a field of " + type.getName());
    }

    private Object array(Class<?> component) {
        if (component == null) {
            throw mistake("no array");
        }
        List<Object> elements = new ArrayList<>();
        for (boolean first = true; hasMore(first, ']'); first = false) {
            elements.add(value(component));
        }
        Object array = Array.newInstance(component, elements.size());
        for (int index = 0; index < elements.size(); index++) {
            Array.set(array, index, elements.get(index));
        }
        return array;
    }

    /** Each value of a generator in turn, as text. */
    private String choice(String generator) {
        List<String> arguments = new ArrayList<>();
        for (boolean first = true; hasMore(first, ')'); first = false) {
            arguments.add(word());
        }
        if (generator.equals("TrueFalse")) {
            return String.valueOf(Verify.getBoolean());
        }
        if (generator.equals("IntInterval") && arguments.size() == 2) {
            return String.valueOf(Verify.getInt((int) scalar(int.class, arguments.get(0)), (int) scalar(int.class, arguments.get(1))));
        }
        if (generator.equals("IntSet") || generator.equals("DoubleSet")) {
            return arguments.get(Verify.index(arguments.size()));
        }
        throw mistake("TrueFalse(), IntInterval(min, max), IntSet(...) or DoubleSet(...)");
    }

    private Object scalar(Class<?> type, String word) {
        if (word.equals("null")) {
            return null;
        }
        if (word.equals("true") || word.equals("false")) {
            return word.equals("true");
        }
        try {
            if (type == byte.class || type == Byte.class) {
                return Byte.valueOf(word);
            } else if (type == short.class || type == Short.class) {
                return Short.valueOf(word);
            } else if (type == int.class || type == Integer.class) {
                return Integer.valueOf(word);
            } else if (type == long.class || type == Long.class) {
                return Long.valueOf(word);
            } else if (type == float.class || type == Float.class) {
                return Float.valueOf(word);
            }
            return Double.valueOf(word);
        } catch (NumberFormatException notANumber) {
            throw mistake("a value of type " + type.getName());
        }
    }

    private String string() {
        char quote = peek();
        expect(quote == '\'' ? quote : '"');
        StringBuilder string = new StringBuilder();
        for (char next = take(); next != quote; next = take()) {
            string.append(next == '\\' ? escape(take()) : next);
        }
        return string.toString();
    }

    private char escape(char letter) {
        if (letter == 'u') {
            return (char) Integer.parseInt(new String(new char[] {take(), take(), take(), take()}), 16);
        }
        int index = "bfnrt".indexOf(letter);
        return index < 0 ? letter : "\b\f\n\r\t".charAt(index);
    }

    private String word() {
        peek();
        int start = position;
        while (position < text.length() && text.charAt(position) > ' ' && PUNCTUATION.indexOf(text.charAt(position)) < 0) {
            position++;
        }
        return text.substring(start, position);
    }

    /** Passes the comma before an element, or the bracket after the last. */
    private boolean hasMore(boolean first, char closing) {
        if (skip(closing)) {
            return false;
        }
        if (!first) {
            expect(',');
        }
        return true;
    }

    private void expect(char wanted) {
        if (!skip(wanted)) {
            throw mistake(String.valueOf(wanted));
        }
    }

    private boolean skip(char wanted) {
        boolean isThere = peek() == wanted;
        position += isThere ? 1 : 0;
        return isThere;
    }

    /** The next character that is no blank, or 0 at the end. */
    private char peek() {
        while (position < text.length() && text.charAt(position) <= ' ') {
            position++;
        }
        return position < text.length() ? text.charAt(position) : 0;
    }

    private char take() {
        if (position == text.length()) {
            throw mistake("a closing quote");
        }
        return text.charAt(position++);
    }

    private RuntimeException mistake(String expected) {
        return Verify.refuse("Verify.createFromJSON expected " + expected + " at character " + position + " of " + text);
    }
}
