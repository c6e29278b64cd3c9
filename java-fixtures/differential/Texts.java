// java: 11
// Formatting, parsing, regular expressions, character sets and numbers.

import java.math.*;
import java.nio.*;
import java.nio.charset.*;
import java.text.*;
import java.util.*;
import java.util.regex.*;

public class Texts {
    public static void main(String[] args) throws Exception {
        Show.all(String.format("%5d|%-8s|%08.3f|%,d|%x|%e|%b|%c|%%|%10.2S|%(d|%g|%a", 42, "ab", Math.PI, 1234567L, -1, 1e-7, null, 'é', "xyz", -3, 1e5, 0.5));
        Show.all(String.format(Locale.ROOT, "%,.2f %2$s %<s", 9876.5, List.of(1)), String.format(Locale.GERMANY, "%,.2f", 9876.5));
        System.out.printf("%s has %d items%n", "list", 3);
        Show.attempts(() -> String.format("%d", "text"), () -> String.format("%q"), () -> Pattern.compile("("));
        Show.all(new DecimalFormat("#,##0.00;(#)").format(-1234.567), NumberFormat.getInstance().format(1e6 / 7), NumberFormat.getInstance().parse("1,5.25"));
        Show.all(NumberFormat.getPercentInstance().format(0.256), NumberFormat.getCurrencyInstance().format(12.5), NumberFormat.getIntegerInstance(Locale.US).format(2.5));
        for (Locale locale : List.of(Locale.US, Locale.ENGLISH, Locale.ROOT)) {
            DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
            Show.all(symbols.getPerMill(), symbols.getInfinity(), symbols.getNaN(), symbols.getExponentSeparator(), symbols.getCurrencySymbol());
            Show.all(((DecimalFormat) NumberFormat.getInstance(locale)).toPattern(), ((DecimalFormat) NumberFormat.getIntegerInstance(locale)).toPattern());
        }
        Show.all(MessageFormat.format("{0} of {1,number,#.#} and {2}", "one", 2.55, 12345));

        Matcher matcher = Pattern.compile("(?<key>\\p{L}+)=(\\d*)(?!x)", Pattern.CASE_INSENSITIVE).matcher("ä=1, bc=, D=34");
        while (matcher.find()) {
            Show.all(matcher.group("key"), matcher.group(2), matcher.start());
        }
        Show.all("a1b22c".split("\\d+"), "a.b".replaceAll("(\\w)", "<$1>"), " x\n y ".lines().map(String::strip).toArray(), "ß".toUpperCase());
        Scanner scanner = new Scanner("12 -3.5e2 true 1,000 word\nnext line");
        Show.all(scanner.nextInt(), scanner.nextDouble(), scanner.nextBoolean(), scanner.nextLong(), scanner.next(), scanner.nextLine(), scanner.nextLine());
        Show.all(new Scanner(System.in).hasNext(), System.in.read());

        for (String name : List.of("UTF-8", "utf8", "UTF-16", "UTF-16LE", "ISO-8859-1", "US-ASCII", "windows-1252", "Shift_JIS")) {
            byte[] bytes = "aé€語😀".getBytes(name);
            Show.all(Charset.forName(name), bytes, new String(bytes, name), Charset.forName(name).decode(ByteBuffer.wrap(bytes)));
        }
        Show.attempts(() -> Charset.forName("no-such"), () -> Normalizer.normalize("é", Normalizer.Form.NFD));
        Show.all(Base64.getEncoder().encodeToString(new byte[] {1, 2, 3, -4}), java.net.URLEncoder.encode("a b/é", "UTF-8"), UUID.nameUUIDFromBytes(new byte[3]));
        Show.all(java.security.MessageDigest.getInstance("SHA-256").digest("abc".getBytes()), UUID.randomUUID().version());
        ByteBuffer buffer = ByteBuffer.allocateDirect(32).putLong(-2).putFloat(1.5f).put(ByteBuffer.wrap(new byte[] {1, 2, 3, 4})).flip();
        int[] ints = new int[4];
        buffer.asIntBuffer().get(ints);
        Show.all(ints, buffer.order(ByteOrder.LITTLE_ENDIAN).getShort(12));
        java.util.zip.CRC32 crc = new java.util.zip.CRC32();
        crc.update("123456789".getBytes());
        Show.all(crc.getValue());

        Show.all(new BigDecimal("1.10").multiply(new BigDecimal("3.3")).divide(BigDecimal.valueOf(7), MathContext.DECIMAL64), new BigDecimal(0.1), new BigDecimal("1E+5"));
        Show.all(BigInteger.TWO.pow(200).mod(BigInteger.valueOf(1_000_003)), BigInteger.TEN.pow(30).nextProbablePrime(), new BigInteger("-ff", 16).toString(3));
        Show.all(StrictMath.sin(1), StrictMath.pow(2, 0.3), StrictMath.exp(1), StrictMath.log(7), StrictMath.cbrt(5), Math.hypot(3, 4), Math.fma(2.0, 3, 4));
        Show.all(Math.round(-2.5), Math.rint(2.5), Math.floorMod(-7, 3), Math.ulp(1f), 1e21, 1e-5f, Double.parseDouble("0x1p3"), 0.1 + 0.2, (long) Double.NaN);
        Show.all(new Random(1).nextGaussian(), new Random(2).ints(3, 0, 9).toArray(), new SplittableRandom(3).nextLong());
        Random reseeded = new Random();
        reseeded.setSeed(4);
        Show.all(reseeded.nextInt(), new Random().ints(0, 5000).distinct().limit(2000).count(), Math.random() != Math.random(), new SplittableRandom().nextInt(1));
    }
}
