import { leadOf, type TextRange } from './sighting.ts';

const PUBLIC_VALUE = /^(pk[_.]|phc_|pub|sb_publishable_|(appl|goog|amzn)_|(client|mob)-)/;
// Bundlers send every variable with one of these prefixes to the browser.
const PUBLIC_NAME =
  /(public|publishable|anon(?![a-z])|search_?(only|api)|\b(VITE|REACT_APP|VUE_APP|GATSBY)_)[\w-]*\W*$/i;
// These services call the key in a web page or an app its "API key".
const CLIENT_SERVICE =
  /firebase|authDomain|messagingSenderId|mobilesdk_app_id|GOOGLE_APP_ID|google-services|GoogleService-Info|maps\.google|google[._-]?maps|android\.geo|GMSServices|docsearch|indexName|amplitude|bugsnag|posthog/i;
const SERVER_NAME = /secret|private|admin|server|write|gemini|genai|generative|openai/i;
const NEARBY = 600;

/** Whether the key at `span` is one that its issuer means to be published, as its value, name or neighbours say. */
export function isPublicKey(text: string, { start, end }: TextRange, path: string): boolean {
  if (PUBLIC_VALUE.test(text.slice(start, end))) return true;
  const lead = leadOf(text, start);
  if (SERVER_NAME.test(lead)) return false;
  const around = text.slice(Math.max(0, start - NEARBY), end + NEARBY);
  return PUBLIC_NAME.test(lead) || CLIENT_SERVICE.test(`${path} ${around}`);
}
