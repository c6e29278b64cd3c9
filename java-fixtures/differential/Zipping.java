// java: 11
// Seeded data goes through Deflater and Inflater in pieces of many sizes.

import java.io.*;
import java.util.*;
import java.util.zip.*;

public class Zipping {
    public static void main(String[] args) throws Exception {
        Random random = new Random(19);
        for (int round = 0; round < 12; round++) {
            byte[] data = new byte[random.nextInt(1 << 4 + round)];
            for (int i = 0; i < data.length; i++) {
                data[i] = (byte) random.nextInt(1 + 20 * round);
            }
            boolean isRaw = random.nextBoolean();
            Deflater deflater = new Deflater(round % 11 - 1, isRaw);
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = new DeflaterOutputStream(packed, deflater, 16 + random.nextInt(6000), true)) {
                out.write(data, 0, data.length / 3);
                out.flush();
                out.write(data, data.length / 3, data.length - data.length / 3);
            }
            Inflater inflater = new Inflater(isRaw);
            InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed.toByteArray()), inflater, 1 + random.nextInt(9000));
            Show.all(Arrays.equals(in.readAllBytes(), data), inflater.getTotalOut(), inflater.finished(), deflater.getTotalIn());
            Show.all(isRaw ? 0 : inflater.getAdler(), isRaw ? 0 : deflater.getAdler());
        }

        byte[] dictionary = "to be or not".getBytes(), packed = new byte[99], text = new byte[99];
        Deflater deflater = new Deflater();
        deflater.setDictionary(dictionary);
        deflater.setInput("to be or not to be".getBytes());
        deflater.finish();
        Inflater inflater = new Inflater();
        inflater.setInput(packed, 0, deflater.deflate(packed));
        Show.all(inflater.inflate(text), inflater.needsDictionary(), inflater.getAdler());
        inflater.setDictionary(dictionary);
        Show.all(new String(text, 0, inflater.inflate(text)), inflater.finished());
        inflater.reset();
        inflater.setInput(dictionary);
        Show.attempts(() -> inflater.inflate(text), () -> Character.getName('a'));
        inflater.end();
        Show.attempts(() -> inflater.inflate(text));

        ByteArrayOutputStream gzip = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(gzip)) {
            out.write(dictionary);
        }
        Show.all(new String(new GZIPInputStream(new ByteArrayInputStream(gzip.toByteArray())).readAllBytes()));
    }
}
