/**
 * The first value of a field that will hold fractions. Any fraction would do. V8 stores a field that starts as an
 * integer in another form, and discards the code that it has compiled when the first fraction arrives.
 */
export const UNSET_DOUBLE = 0.5;
