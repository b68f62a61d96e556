const NOT_FOR_CHAT = /embed|rerank|guard|bert|ocr|whisper|\btts\b|moderation|[-:](base|text)\b/i;

/** Judged by a model's name and family, since most servers' lists say no more. */
export function isForChat(name: string): boolean {
  return !NOT_FOR_CHAT.test(name);
}
