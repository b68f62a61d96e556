/** For a commit of council's where git may know no user. */
export const FALLBACK_IDENTITY = {
  GIT_AUTHOR_NAME: 'council',
  GIT_AUTHOR_EMAIL: 'council@localhost',
  GIT_COMMITTER_NAME: 'council',
  GIT_COMMITTER_EMAIL: 'council@localhost',
};
