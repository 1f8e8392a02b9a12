/** Filler of about the length of a real message and a real reply, for both bots' cards. */
const SENTENCES = {
  en: "This sentence only takes up room on the card, as a part of a real one would. ",
  uk: "Це речення лише займає місце на картці, як займала б частина справжнього тексту. ",
};

export type Language = keyof typeof SENTENCES;
export const LANGUAGES: Language[] = ["en", "uk"];

export const promptIn = (language: Language): string => SENTENCES[language].repeat(2).trim();
export const replyIn = (language: Language): string => Array(3).fill(SENTENCES[language].repeat(3).trim()).join("\n\n");
