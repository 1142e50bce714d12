export const TAB: u8 = 0x09;
export const LINE_FEED: u8 = 0x0a;
export const CARRIAGE_RETURN: u8 = 0x0d;
export const SPACE: u8 = 0x20;
export const QUOTE: u8 = 0x22;
export const HASH: u8 = 0x23;
export const APOSTROPHE: u8 = 0x27;
export const PLUS: u8 = 0x2b;
export const MINUS: u8 = 0x2d;
export const POINT: u8 = 0x2e;
export const ZERO: u8 = 0x30;
export const BACKSLASH: u8 = 0x5c;
export const UPPER_D: u8 = 0x44;
export const UPPER_E: u8 = 0x45;
export const UPPER_M: u8 = 0x4d;
export const UPPER_T: u8 = 0x54;
export const LOWER_E: u8 = 0x65;

/** Eight times the character 0. */
export const ZEROS: u64 = 0x3030303030303030;
