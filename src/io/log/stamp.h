// Dates and times of day, as seconds since 1970 or since midnight.
#ifndef IO_LOG_STAMP_H
#define IO_LOG_STAMP_H

#include "src/io/log/number.h"

typedef enum { MONTH_FIRST, DAY_FIRST, DATE_ORDER_COUNT } date_order;

typedef enum {
    STAMP_DATE,    // with or without a time of day
    STAMP_CLOCK,   // 13:05:07.25
    STAMP_MINUTES, // 05:07.25, as spreadsheets shorten a clock
    STAMP_SHORT    // 05:07, which may be either
} stamp_form;

typedef struct {
    stamp_form form;
    instant time[DATE_ORDER_COUNT]; // they differ for a date such as 01/02/2024
    bool is_valid[DATE_ORDER_COUNT];
} stamp;

// False if the cell is no stamp.
bool stamp_read(cell c, stamp *read);

#endif
