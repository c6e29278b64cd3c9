// java: 11
// Dates, times and zones, in both of the library's styles.

import java.text.*;
import java.time.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.*;

public class Dates {
    public static void main(String[] args) throws Exception {
        LocalDateTime moment = LocalDateTime.parse("2024-02-29T13:05:09.25");
        Show.all(moment.plusYears(1), moment.getDayOfWeek(), moment.until(LocalDate.of(2030, 1, 1).atStartOfDay(), ChronoUnit.HOURS), Duration.ofMillis(3_723_004));
        Show.all(moment.format(DateTimeFormatter.ofPattern("yyyy/MM/dd HH:mm:ss.SSS")), moment.format(DateTimeFormatter.ofPattern("EEE d MMMM, h a")));
        Show.all(moment.atZone(ZoneId.of("Europe/Berlin")).plusMonths(2), ZoneId.systemDefault(), moment.atZone(ZoneId.systemDefault()).toInstant());
        Show.all(Instant.now().isAfter(Instant.EPOCH), LocalDate.now().getYear() >= 2020, Period.between(LocalDate.EPOCH, moment.toLocalDate()));

        Date date = new Date(1_700_000_000_123L);
        Show.all(date, new SimpleDateFormat("G yyyy-MM-dd EEEE MMM hh:mm:ss.SSS a z w").format(date), new SimpleDateFormat("d MMMM yy").parse("3 March 21").getTime());
        Show.all(String.format("%1$tF %1$tT %1$tb %1$ta %1$Tp", date), TimeZone.getDefault().getID(), TimeZone.getTimeZone("Asia/Tokyo").getRawOffset());
        for (Locale locale : List.of(Locale.US, Locale.ENGLISH, Locale.FRANCE)) {
            DateFormatSymbols symbols = DateFormatSymbols.getInstance(locale);
            Show.all(symbols.getEras(), symbols.getMonths(), symbols.getShortMonths(), symbols.getWeekdays(), symbols.getShortWeekdays());
            Calendar calendar = Calendar.getInstance(locale);
            calendar.setTime(date);
            calendar.add(Calendar.DAY_OF_YEAR, 50);
            Show.all(calendar.get(Calendar.WEEK_OF_YEAR), calendar.getFirstDayOfWeek(), calendar.getMinimalDaysInFirstWeek(), symbols.getAmPmStrings()[1]);
        }
        Show.all(DateFormat.getDateTimeInstance().format(date));

        System.setProperty("user.timezone", "Asia/Tokyo");
        TimeZone.setDefault(null);
        Show.all(ZoneId.systemDefault());
        System.setProperty("user.timezone", "UTC");
        Show.all(TimeZone.getDefault().getID());
        TimeZone.setDefault(null);
        Show.all(TimeZone.getDefault().equals(TimeZone.getTimeZone("UTC")));
    }
}
