package overlay.sun.util.calendar;

/** Only names the class. */
public class ZoneInfo_ {}
