// What must not leave a page at which the researcher is signed in.

export const SECRET_NAME = /token|csrf|xsrf|nonce|secret|passw|cookie|session|sessid|^(auth|authuser|sxsrf|api_?key)$/i;

// Not file names such as logo@2x.png.
const EMAIL = /(?<![\w.+/-])[\w.+-]{1,64}(?:@|%40|\\u0040|\\x40)(?![\d.]+x\b)(?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,24}\b/gi;
const PICTURE_FILE = /\.(jpe?g|png|gif|webp|avif|svg)$/i;

export const withoutEmail = (text) => text.replace(EMAIL, (found) => (PICTURE_FILE.test(found) ? found : "(e-mail)"));

// The rest of the address is left as it is spelled, since it names a document.
export function withoutSecrets(address) {
  return address
    .replace(/^(https?:\/\/)[^/?#]*@/i, "$1")
    .replace(/([?&;#])([\w.-]{1,60})=[^&?#]*/g, (whole, mark, name) => (SECRET_NAME.test(name) ? (mark === "?" ? "?\0" : "") : whole))
    .replace(/\?\0(&?)/, (whole, more) => (more ? "?" : ""));
}

export const isSearchField = (element) =>
  element.matches("input:not([type]), input[type=text], input[type=search], textarea") &&
  (element.matches("[type=search], [role=searchbox]") || /^(q|k|s|p|text|query|search\w*|keywords?|term)$/i.test(element.name));
