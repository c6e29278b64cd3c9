package overlay.java.text;

import java.text.FieldPosition;

public class DontCareFieldPosition_ {
    /** Stands for each read of the field `INSTANCE`, whose one object every format would write to. */
    static FieldPosition fresh() {
        return (FieldPosition) (Object) new DontCareFieldPosition_();
    }
}
