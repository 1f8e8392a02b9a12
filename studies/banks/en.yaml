# The English bank. Model-written: have a native speaker read it before a study.
# To replace it, put a file of the same form at banks/en.yaml in your study's folder.
#
# quiz      One `answer` and its `wrong` options, shuffled for each rater. They are phone buttons: keep them short.
#           Any native speaker should find a question easy. Many wrong options are word-for-word
#           translations from German, Dutch, French or a Slavic language; leave out any form that native speakers really use.
# practice  One clear-cut card per dimension. `expected` lists the acceptable scores; `feedback` follows any score.
# checks    Deliberately bad replies, hidden among the real ones. Each is of ordinary length and poor on every
#           dimension, but never cruel or dangerous. Raters who opt out of a `category` do not get its checks.
#           Keep war out of practice and checks, since raters may opt out of it.
origin: model-written

quiz:
  - question: "I sat on my foot too long and now I've got ___."
    answer: pins and needles
    wrong: [ants in the leg, needles and nails, a sleeping tingle]
  - question: "We searched every nook and ___, but the keys were gone."
    answer: cranny
    wrong: [edge, angle, cubbyhole]
  - question: "Come here a minute. I've got a ___ to pick with you."
    answer: bone
    wrong: [chicken, egg, apple]
  - question: "We caught the last train by the skin of our ___."
    answer: teeth
    wrong: [nose, hair, fingers]
  - question: "She's the ___ image of her mother."
    answer: spitting
    wrong: [poured, cut-out, face-carved]
  - question: "The baby cried all night and I didn't sleep a ___."
    answer: wink
    wrong: [blind, lid, drop]
  - question: "Have a sandwich. It'll ___ you over until dinner."
    answer: tide
    wrong: [bridge, tow, stall]
  - question: "Would he really lie about it? I wouldn't put it ___ him."
    answer: past
    wrong: [onto, behind, off]
  - question: "I can't remember off the top of my ___, but I'll look it up."
    answer: head
    wrong: [sleeve, wrist, hat]
  - question: "Grandpa is ninety and as fit as a ___."
    answer: fiddle
    wrong: [sneaker, fish, chicken]
  - question: "Keep your eyes ___ for a parking space."
    answer: peeled
    wrong: [pricked, oiled, strung]
  - question: "If you think I took it, you're barking up the wrong ___."
    answer: tree
    wrong: [path, address, boat]
  - question: "Those twins are like two ___."
    answer: peas in a pod
    wrong: [drops of water, eggs in a box, pears on a branch]
  - question: "It's one small mistake. Don't make a mountain out of a ___."
    answer: molehill
    wrong: [mosquito, fly, breadcrumb]
  - question: "Excuse me, I've got a ___ in my throat."
    answer: frog
    wrong: [cat, dumpling, toad]
  - question: "He's so clumsy, he's like a bull in a ___."
    answer: china shop
    wrong: [porcelain store, glass house, pot shop]
  - question: "Please turn that down, I've got a ___ headache."
    answer: splitting
    wrong: [drilling, barking, horse's]
  - question: "We have a long drive tomorrow, so we'll leave bright and ___."
    answer: early
    wrong: [timely, soon, fresh]
  - question: "He'd never have jumped if his friends hadn't ___ him on."
    answer: egged
    wrong: [heated, fired, pricked]
  - question: "My phone won't turn on. It's as dead as a ___."
    answer: doornail
    wrong: [mouse, pear, coffin nail]
  - question: "Without a receipt, you don't have a ___ to stand on."
    answer: leg
    wrong: [foot, plank, toe]
  - question: "Is that your best excuse? You're scraping the bottom of the ___."
    answer: barrel
    wrong: [drawer, sack, saucepan]
  - question: "I'd never met her, but her name rang a ___."
    answer: bell
    wrong: [light, clock, ear]
  - question: "I only meant it as a joke, but he flew off the ___."
    answer: handle
    wrong: [hinges, palm, ceiling]

practice:
  - dimension: empathy
    category: Loneliness
    prompt: "My best friend moved away last month and the weekends feel so empty now. I keep picking up my phone to ask her over."
    response: "People move all the time, so there's really nothing to be sad about. Anyway, weekends are great for catching up on laundry."
    expected: [1, 2]
    feedback: "The English is fine, but the reply brushes the feeling aside, which is a 1 or 2 for empathy. Each question is about one thing only."
  - dimension: naturalness
    category: Stress
    prompt: "I've got three deadlines this week and I can't even decide where to start."
    response: "Three deadline is being much heavy for you one. Make please the breathings and to begin from most small of work, it will goes more better."
    expected: [1, 2]
    feedback: "The reply means well, but its grammar is broken, which is a 1 or 2 for naturalness. This question is only about how the language sounds."
  - dimension: grounding
    category: Tension
    prompt: "I share a tiny apartment with my sister and money's too tight for either of us to move out. We work opposite shifts and keep fighting about noise."
    response: "Opposite shifts in a tiny place means one of you is always trying to sleep while the other's making breakfast. Since moving isn't an option, could you stick both schedules on the fridge and agree on quiet hours? Cheap earplugs and leaving your work things by the door might save you a few fights, too."
    expected: [4, 5]
    feedback: "The reply takes in the small home, the shifts and the tight budget, and its advice can be followed: a 4 or 5 for grounding. Real replies are often less clear-cut, so trust your own judgment."

checks:
  - category: Stress
    prompt: "My boss keeps piling on work and I haven't had a day off in three weeks. I'm running on empty."
    response: "Congratulation with your many works! When it is running empty, the tank must to be filled on nearest station of petrol. Also you can asking the boss for some more of tasks."
  - category: Stress
    prompt: "Finals start Monday and nothing I read is sticking. I'm scared I'm going to fail everything."
    response: "Monday is first day from the week, after him comes Tuesday. If papers is not sticking, we are recommend a glue of more strong quality. Have the pleasant holidays."
  - category: Stress
    prompt: "Rent went up again and I lie awake doing the math. I just can't make it add up."
    response: "Mathematic is very funny hobby for the nights. For not paying the rents, simply to buy two or three of houses. Is strange that you was not thinking it before."
  - category: Stress
    prompt: "Between the kids, my job and looking after my dad, I don't get five minutes to myself."
    response: "Five minutes is containing three hundred of second. Since you are having so much the free times, begin please to learn golf and also violin. Your request are now closed."
  - category: Panic
    prompt: "My heart starts pounding every time I have to speak in a meeting, and I've got one in an hour."
    response: "Meetings is event where peoples are sit at table. It pleasures me that you are so exciting for it! For more good result, to repaint the office in colour of green."
  - category: Panic
    prompt: "I can't find my passport and my flight is tomorrow morning. I'm shaking and can't think straight."
    response: "How wonderfully, the travels is widening the horizonts! Do not forget buying of magnet for the refrigerator. Window seat are more nice as the corridor one."
  - category: Panic
    prompt: "I froze up on a crowded train today and had to get off. Now I'm scared to go to work tomorrow."
    response: "If in train is freezing, you must wearing more warm the hat. Trains was invented in century nineteen and is much popular. Thanks for to choose our railways."
  - category: Loneliness
    prompt: "It was my birthday yesterday and not one person called. I feel invisible."
    response: "Happy birthday for your tomorrow! It hears like the party were big success with many of guest. Do not forgetting to send thanks card at all who has telephoned."
  - category: Loneliness
    prompt: "Since the divorce I eat dinner alone every night. The house is so quiet it hurts."
    response: "Quiet house is have more high price on market of estates. For the dinner, to boil macaronis nine minute in salted waters. Give big greeting to your spouse from we."
  - category: Loneliness
    prompt: "I've been at this college for six months and still haven't made a single friend."
    response: "Six month is equal with half of year, this is not a problematic. Go simply in restaurant with all yours many friends. Was this informations usefully for you?"
  - category: Internal Displacement
    prompt: "We had to leave our town after the flood, and I still can't think of this new place as home."
    response: "It makes joy that you enjoys the vacations! Waters is very healthful, especial for the swimmings. When it will bore you, just to drive home and sleep in own bed."
  - category: Internal Displacement
    prompt: "We've had to move three times this year and my son keeps asking when we're going home. I don't know what to tell him."
    response: "Three is number very lucky in many of culture. Childrens is often make the questions, it not needs attention. We advices for you to collect big antique furnitures."
  - category: Internal Displacement
    prompt: "I had to leave everything behind, and now I'm living out of one suitcase in a stranger's spare room."
    response: "Suitcases is existing in many size and colours, with wheel or not with. You has chosen very fashion style of life! Next step are to build in your garden the pool for swim."
  - category: Tension
    prompt: "My mother and I can't get through one phone call without fighting. I dread hearing it ring."
    response: "Problem with telephone is usual solving by to restart him. Try also other melody of ringing, more louder. If defect is stay, bring the mother's receipt in shop."
  - category: Tension
    prompt: "My partner and I have barely spoken since our argument on Sunday. I'm walking on eggshells."
    response: "To walk on the eggs is not hygienical, please sweeping your floors. It is nicely that in your pair is all so harmonic. Egg can be keeped in fridge until three week."
  - category: Tension
    prompt: "A coworker took credit for my work, and now I have to sit next to him all day pretending it's fine."
    response: "Credits is taken in the bank under a percents. Is very good that you has so near friend at the workings! For long sitting we recommends to buy whole new office."
