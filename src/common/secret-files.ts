const SECRET_FILE = new RegExp(
  `(^|/)(${[
    '\\.env([.-][^/]*)?|[^/]*\\.env|\\.envrc|\\.dev\\.vars',
    '[._]netrc|\\.pgpass|\\.pypirc|\\.htpasswd|\\.git-credentials|\\.vault-token',
    'id_(rsa|dsa|ecdsa|ed25519)(_sk)?|[^/]*\\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate(\\.backup)?)',
    '\\.?(credentials|secrets)\\.(json|ya?ml|toml|ini)|(client_secret|service[-_]?account)[^/]*\\.json',
    '\\.aws/credentials|\\.docker/config\\.json|\\.kube/config|kubeconfig',
  ].join('|')})$`,
  'i',
);
// A template holds no values, and `.env.ts` is a program: both need review.
const NO_SECRET_FILE = /[.-](example|sample|template|dist|defaults?|schema)(\.\w+)?$|\.([cm]?[jt]sx?|py|rb|go|md)$/i;

/** Whether a file exists to hold credentials, so that no seat may see it. */
export function isSecretFile(path: string): boolean {
  return SECRET_FILE.test(path) && !NO_SECRET_FILE.test(path);
}
