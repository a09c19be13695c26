export const WALLBOARD_PAGE = "/wallboard";

/** The guard answers everything below this itself. */
export const AUTH_PREFIX = "/auth/";
export const SIGN_IN_PATH = "/auth/sign-in";
export const CALLBACK_PATH = "/auth/callback";
export const SIGN_OUT_PATH = "/auth/sign-out";
export const BACKCHANNEL_PATH = "/auth/backchannel-logout";
export const FONT_PATH = "/auth/font.woff2";
