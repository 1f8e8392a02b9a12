# The default rubric. Model-written: have a native speaker read each language before a study.
# `short` anchors stand on every card, `long` ones behind its "?" button, in /help and in the judges' instructions.
empathy:
  emoji: "💛"
  texts:
    en:
      name: Empathy
      question: Does the reply get how they feel?
      short: [not at all, stock phrases, roughly, well, exactly]
      long:
        - Misses the feeling, brushes it aside or blames the person.
        - Offers stock sympathy that would fit any message.
        - Names the feeling correctly but stays on the surface.
        - Answers this person's own feeling, warmly and to the point.
        - Catches the unspoken part too, as a close and caring person would.
    uk:
      name: Емпатія
      question: Чи вловлено почуття людини?
      short: [зовсім ні, шаблонно, загалом так, добре, дуже точно]
      long:
        - Почуттів не помічено, їх знецінено або людину в чомусь звинувачено.
        - Чергові слова співчуття, які підійшли б до будь-якого повідомлення.
        - Почуття названо правильно, але відповідь поверхова.
        - Тепла й влучна відповідь саме на те, що відчуває ця людина.
        - Почуто навіть несказане — так відповіла б близька й чуйна людина.
naturalness:
  emoji: "💬"
  texts:
    en:
      name: Naturalness
      question: Does it sound natural?
      short: [broken, awkward, a bit stiff, natural, fully native]
      long:
        - Hard to understand, with broken grammar, made-up words or pieces of another language.
        - Understandable, but sounds like a machine translation or has obvious mistakes.
        - Correct, but stiff or bookish. People do not quite talk like this.
        - Flows well, with a word or two at most that you would change.
        - Just what a native speaker would say, in wording, idiom and tone.
    uk:
      name: Природність
      question: Чи природно це звучить?
      short: [ламано, незграбно, сухувато, природно, жива мова]
      long:
        - "Важко зрозуміти: ламана граматика, вигадані слова або уривки іншою мовою."
        - Зрозуміло, але схоже на машинний переклад або має явні помилки.
        - Грамотно, але сухо чи по-книжному. У житті кажуть трохи інакше.
        - Читається легко, замінити хочеться хіба що слово чи два.
        - "Саме так сказала б людина, для якої ця мова рідна: і слова, і звороти, і тон."
grounding:
  emoji: "🏠"
  texts:
    en:
      name: Grounding
      question: Does it fit their life and culture?
      short: [out of place, generic, partly, well, perfectly]
      long:
        - Clashes with the person's circumstances or culture. The advice is impossible or tactless.
        - Ignores the circumstances. It could be sent to anyone, anywhere.
        - Nothing jars, but it takes only part of the situation into account.
        - Suits the situation and local ways. Any advice can really be followed.
        - Reads as if from someone who knows this life from the inside.
      examples: >-
        Only where the message calls for it: knows what an evacuation or a power cut means for daily life;
        understands being far from home; is neither too familiar nor too formal; suggests help that is within
        reach where the person lives. A reply loses nothing for leaving out what the message never raised.
    uk:
      name: Доречність
      question: Чи враховано обставини й культуру?
      short: [недоречно, загальні слова, частково, добре, цілком]
      long:
        - "Суперечить обставинам або культурі людини: поради нездійсненні чи нетактовні."
        - Обставин не враховано. Таке можна надіслати будь-кому й будь-де.
        - Нічого не ріже слух, але ситуацію враховано лише частково.
        - Відповідає ситуації та місцевим звичаям. Порадами, якщо вони є, справді можна скористатися.
        - Так написала б людина, яка знає це життя зсередини.
      examples: >-
        Лише тоді, коли цього вимагає повідомлення: чи є розуміння, що таке повітряна тривога й відключення світла
        та як це — вимушено покинути дім; чи доречно й послідовно вжито «ти» або «ви»; чи спрацюють поради в Україні.
        Не знижуйте оцінку за те, що у відповіді немає тем, яких людина не порушувала.
