/**
 * - `keys`: nothing but credentials, with no structure to review.
 * - `settings`: names with secret values, such as `.env`.
 * - `script`: a shell script that sets such values, such as `.envrc`.
 * - `template`: what a tool turns into settings, such as a Helm chart's `secrets.yaml`.
 */
export type SecretFileKind = 'keys' | 'settings' | 'script' | 'template';

const KEYS = namePattern([
  /(^|\W)id_(rsa|dsa|ecdsa|ed25519)/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate)/,
  /[._]netrc|\.(pgpass|htpasswd|git-credentials|vault-token|vault[-_]?pass(word)?|mylogin\.cnf)/,
]);
const SETTINGS = namePattern([
  /\.(flask|dot)?env(rc|local|prod(uction)?|dev)?|^env[._](local|prod(uction)?|staging|dev|bak|old|sh)|\.dev\.vars/,
  /\.(npmrc|pypirc|dockercfg|s3cfg|boto|my\.cnf)|(^|\W)kubeconfig|^\.(secrets?|credentials)|^credentials(?!.*\.\w\w\w\w)/,
  /(^\W*(secrets|credentials)(?![a-z]).*|(^([a-z]*[^a-z])?secret|(^|[^a-z])(secrets|credentials|creds))([^a-z][^.]{0,5}|\..*)?)\.(json|ya?ml|toml|ini|cfg|conf|properties|tfvars|xml|txt|csv|sh)/,
  /(client_secret|service[-_]?account|firebase-adminsdk).*\.json/,
]);
const SETTINGS_PATH = /(^|\/)(\.docker\/config\.json|\.kube\/config|\.envs\/.*\/\.|\.?secrets\/[^/]*\.txt)[^/]*$/i;

// Projects commit these with harmless settings, which need a review. One that is kept out of git holds credentials.
const PRIVATE_IF_UNTRACKED = namePattern([
  /(^|\/)(_?env|env\.(txt|list)|auth\.json|local\.settings\.json|(key|keystore|local|signing)\.properties)(~| copy|\.(bak|old|orig))?$/,
  /(^|\/)\.(yarnrc|terraformrc|sentryclirc|msmtprc|Renviron|bundle\/config)|(^|\/)(rclone|pip)\.conf|\.tfvars/,
  /(^|[^a-z])(passwords?|tokens?|api[-_]?keys?)\.txt|(^|\/)\.(secrets|envs)\/[^/]+$|(^|\/)secrets\/[^/.]+(\.(json|ya?ml|toml))?$/,
]);

// Whatever follows a name, such as `~`, ` copy` or `.bak`, leaves the file what it was. Only these make it something else.
const PROGRAM_OR_MEDIA =
  /\.([cm]?[jt]sx?|vue|svelte|pyi?|rb|go|rs|java|kts?|scala|swift|dart|cs|c|cc|cpp|h|hpp|exs?|mm?|hs|ml|erl|clj[sc]?|zig|nim|jl|r|fs|vb|elm|sol|groovy|gradle|lua|pl|ps1|bat|tf|nix|cmake|mk|xaml|proto|sql|html?|s?css|mdx?|rst|adoc|snap|pub|png|jpe?g|gif|svg|webp|pdf)$|^[^.].*\.php$|^credentials\.php$/i;
const EXAMPLE = /(^|[._-])(example|sample|template|dist|defaults?|schema)(\.\w+)?$/i;
const PIPELINE =
  /(^|\/)(\.(github|gitea|forgejo)\/(workflows|actions)|\.(circleci|buildkite|woodpecker)|\.gitlab\/ci|tasks|playbooks|workflows)\/.*\.ya?ml$|(gitlab-ci|compose)[^/]*\.ya?ml$/i;
const TEMPLATE = /(^|\/)templates\/.*\.ya?ml$|\.(tpl|tmpl|gotmpl|j2|erb)$/i;
const SCRIPT = /(\.envrc|\.(ba|z|fi)?sh(?![a-z]))[^/]*$|(^|\/)(bin|scripts)\/[^./]+$/i;

/** What a file's name says about the credentials in it. Null for an ordinary file. */
export function secretFileKind(path: string): SecretFileKind | null {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (PROGRAM_OR_MEDIA.test(name) || PIPELINE.test(path)) return null;
  if (KEYS.test(name)) return 'keys';
  if (!(SETTINGS.test(name) || SETTINGS_PATH.test(path)) || EXAMPLE.test(name)) return null;
  if (SCRIPT.test(path)) return 'script';
  return TEMPLATE.test(path) ? 'template' : 'settings';
}

/** Whether a file exists to hold credentials. If the user keeps it out of git, no workspace, builder or commit gets it. */
export function isSecretFile(path: string): boolean {
  const kind = secretFileKind(path);
  if (kind !== null) return kind !== 'template';
  return (
    PRIVATE_IF_UNTRACKED.test(path) && ![PROGRAM_OR_MEDIA, EXAMPLE, PIPELINE, SCRIPT].some((form) => form.test(path))
  );
}

/** Whether a seat gets nothing of a file. Any other file with a secret's name is sent with its values masked. */
export function isWithheld(path: string, isTracked: boolean, oldPath?: string | null): boolean {
  const [kind, oldKind] = [secretFileKind(path), oldPath && secretFileKind(oldPath)];
  // The name is what has the values masked, so a file that gives it up cannot be sent.
  if (oldKind && oldKind !== kind) return true;
  return kind === 'keys' || (!isTracked && kind !== 'script' && isSecretFile(path));
}

/** Matches any of the names where no letter follows it. */
function namePattern(names: RegExp[]): RegExp {
  return new RegExp(`(${names.map(({ source }) => source).join('|')})(?![a-z])`, 'i');
}
