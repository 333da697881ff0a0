"""Every diagnostic that an author can get: its severity, its message and a hint.

Where the Rea specification has a code for something, the code and its severity are its own.
"""

from kiosk.diagnostics import Severity

CODES: dict[str, tuple[Severity, str, str]] = {
    "pkg/nesting-exceeded": (
        "fatal",
        "Blocks or choices are nested more than 100 deep, which is the limit.",
        "Look for blocks that are never closed.",
    ),
    # Modules
    "ext/prose-node": (
        "fatal",
        "A module may hold only functions that print nothing, constants and {{use}}.",
        "Move its prose into the story.",
    ),
    "ext/use-cycle": (
        "fatal",
        "Modules use each other in a ring: {}.",
        "Move what they share into another.",
    ),
    "ext/duplicate-export": (
        "fatal",
        "This module has a second {} called `{}`.",
        "Rename one of them.",
    ),
    "ext/unresolved-use": (
        "fatal",
        "There is no module `{}` in the package.",
        "Give its path from the package's top, without .rext.",
    ),
    "ext/unbound-alias": (
        "error",
        "A lone file cannot use `{}`, so its calls give nothing.",
        "Put the story and the module in one folder, and open that.",
    ),
    "ext/reserved-namespace": (
        "fatal",
        "std/ is kept for the language's own modules.",
        "Move this one to extensions/.",
    ),
    # Reading one file
    "parse/malformed-pin": (
        "warning",
        "This pin has no place, and is skipped.",
        'Add at="@(latitude, longitude)".',
    ),
    "parse/unterminated-block": (
        "warning",
        "This {{{} … begin}} is never closed.",
        "Add its {end …}. Until then it runs to the end of the block or file around it.",
    ),
    "parse/implicitly-closed-block": (
        "info",
        "This {{{} … begin}} is closed only by the next one.",
        "Add its {end …}.",
    ),
    "parse/orphan-block-end": (
        "warning",
        "{{end {}}} closes nothing, and is dropped.",
        "Check the spelling, and that the command it closes ends in `begin`.",
    ),
    "parse/missing-begin": (
        "warning",
        "This {{{}}} has no `begin`. It is read as if it had.",
        "Write `begin` before the closing brace.",
    ),
    "parse/missing-block": (
        "error",
        "{{{}}} needs a block, and is skipped.",
        "End the command with `begin`, and close the block with {end …}.",
    ),
    "parse/unterminated-code-block": (
        "warning",
        "This block of code is never closed.",
        "End it with the same number of backticks on a line of their own.",
    ),
    "parse/unterminated-command": (
        "warning",
        "This {{ is never closed, and is printed as it stands.",
        "Close it, or write \\{ for a real brace.",
    ),
    "parse/unterminated-bracket": (
        "warning",
        "This [ is never closed, and is printed as it stands.",
        "Close it, or write \\[ for a real bracket.",
    ),
    "parse/unknown-command": (
        "error",
        "There is no command called `{}`. It is skipped, with its block.",
        "To print a variable, start with its domain, as in {story.name}.",
    ),
    "parse/malformed-media": (
        "warning",
        "This picture or sound names no file, and is skipped.",
        "Write [!What it shows < assets/picture.png].",
    ),
    "parse/invalid-vibrate": (
        "warning",
        "This {{vibrate}} has no length, and is skipped.",
        "Write {vibrate 200}, or {vibrate pattern=[100, 50, 100]}.",
    ),
    "parse/empty-menu": (
        "warning",
        "This menu has no options, and is not shown.",
        "Put choices between {menu begin} and {end menu}.",
    ),
    "parse/invalid-storylet-match": (
        "error",
        "`{}` is not a pattern that can be run, so this takes no input.",
        "Check its brackets, and put \\ before any of ( ) [ ] . * + ? that stands for itself.",
    ),
    "parse/duplicate-anchor": (
        "error",
        "There is already an anchor called `{}`. The first one wins.",
        "Rename one of them.",
    ),
    "parse/content-after-gate": (
        "warning",
        "What follows this gate is never read.",
        "Move it above the gate, or give it an anchor.",
    ),
    "parse/reserved-word-misuse": (
        "error",
        "`{}` is a word of the language, and cannot be used here.",
        "Choose another name, or check the block that it should stand in.",
    ),
    "parse/dotless-set": (
        "error",
        "`{}` has no domain, so it cannot be set.",
        "Start the name with story. or part.",
    ),
    "parse/comma-on-no-attribute-command": (
        "error",
        "{{{}}} takes no attributes, and is skipped.",
        "Leave only the command's name.",
    ),
    "parse/missing-attribute": (
        "error",
        "This {{{}}} needs {}, and is dropped.",
        "Add it after the command's name.",
    ),
    "parse/invalid-attribute": (
        "error",
        "{} must be {}, not `{}`.",
        "Until it is, the default applies.",
    ),
    "parse/unknown-attribute": (
        "warning",
        "`{}` means nothing here, and is ignored.",
        "Check the spelling.",
    ),
    "parse/repeated-attribute": (
        "warning",
        "`{}` is given twice, and only the last counts.",
        "Take one out.",
    ),
    "parse/overridden-attribute": (
        "warning",
        "`{}` is ignored, because `{}` is given too.",
        "Keep only one of them.",
    ),
    "parse/double-equals": (
        "warning",
        "An attribute takes a single =, so this value is read as `{}`.",
        "Take the second = out.",
    ),
    "parse/leftover-text": (
        "warning",
        "`{}` is left over in this command, and is ignored.",
        'Put a value with spaces in double quotes, and write \\" for a quote inside them.',
    ),
    "parse/unreadable-trigger": (
        "error",
        "This seems meant to say which inputs are taken, and cannot be read. So none is taken.",
        'Write target="the whole value", or match="a pattern". A condition starts with `when`.',
    ),
    "parse/choice-like-footnote": (
        "warning",
        "This line looks like a footnote, but its star makes it the card's only choice.",
        "Start it with \\* for a real star. If it is a choice, put its label in [brackets].",
    ),
    "parse/single-quotes": (
        "warning",
        "Single quotes do not make text, so this value is read as `{}`.",
        "Put it in double quotes.",
    ),
    "parse/conditional-card-part": (
        "warning",
        "This {{{}}} is part of its card whatever the condition around it says.",
        "Give a layer a `when`, or put the {if} inside the face or the detail.",
    ),
    "parse/invalid-position": (
        "warning",
        "`{}` is not a percentage, and is ignored.",
        'Write it as in vertical="60%".',
    ),
    "parse/outside-card": (
        "error",
        "This {{{}}} is outside a card, and is dropped.",
        "Move it between {define card … begin} and {end card}.",
    ),
    "parse/outside-deal": (
        "error",
        "This {{empty}} is outside a deal, and is dropped.",
        "Put it directly inside {play … begin} or {draw … begin}.",
    ),
    # Names across the package
    "link/undefined-anchor": (
        "error",
        "There is no anchor called `{}`, so this leads nowhere.",
        "Check the spelling, or add [#name] where it should lead.",
    ),
    "link/undefined-tunnel-target": (
        "error",
        "There is no anchor called `{}`, so this tunnel is skipped.",
        "Check the spelling, or add [#name] where it should lead.",
    ),
    "link/tunnel-return-without-entry": (
        "error",
        "This ->-> was reached outside a tunnel, and is ignored.",
        "The story probably ran on into this section. Divert past it.",
    ),
    "link/undefined-function": (
        "error",
        "There is no function called `{}`.",
        "Check the spelling, or define it with {function name() begin}.",
    ),
    "link/builtin-arity": (
        "error",
        "{}() is given too many arguments, or too few.",
        "The call gives `undefined`.",
    ),
    "link/redefines-builtin": (
        "error",
        "{}() is built in, so this definition is ignored.",
        "Choose another name.",
    ),
    "link/missing-part": (
        "error",
        "There is no part called `{}`, so this link does nothing.",
        "List the file under `parts` in manifest.json. A link to an anchor starts with #.",
    ),
    "link/missing-gate-target": (
        "error",
        "There is no part called `{}`, so the story ends at this gate.",
        "List the file under `parts` in manifest.json.",
    ),
    "link/missing-part-anchor": (
        "error",
        "That part has no anchor called `{}`, so it opens at its start.",
        "Check the spelling, or add [#name] to the part.",
    ),
    "link/unknown-domain": (
        "error",
        "`{}` names nothing.",
        "A variable starts with story. part. shared. or context., and text goes in double quotes.",
    ),
    "link/unknown-card": (
        "warning",
        "There is no card called `{}`.",
        "Check the spelling, or define it.",
    ),
    "link/unknown-deck": (
        "error",
        "There is no deck called `{}`, so it is always empty.",
        "Check the spelling, or add {define deck name}.",
    ),
    "link/unknown-world": (
        "error",
        "There is no world called `{}`, so the story goes on with no game.",
        "Add worlds/<id>/cards.json to the story's folder, and open the folder, not the file.",
    ),
    "link/unknown-boon-trigger": (
        "warning",
        "No device of Wayside's gives an input of the kind `{}`, which the boon `{}` waits for.",
        "Use scan, nfc, listen, shake, button or location, unless a plug-in supplies it.",
    ),
    "link/broken-world": (
        "error",
        "The world `{}` has errors, so the story goes on with no game.",
        "wayside world check lists them.",
    ),
    "link/reign-card-choices": (
        "warning",
        "The card `{}` comes up in a reign, and {}.",
        "Give it exactly two choices: the first is left, the second right.",
    ),
    "link/meter-no-ending": (
        "warning",
        "The meter `{}` has no `{}` card, so a reign ends there without a word.",
        'Name a card for each end: low="…", high="…".',
    ),
    "link/meter-start": (
        "warning",
        "The meter `{}` does not start between its min and its max.",
        "A reign ends when a meter reaches either, so start it between them.",
    ),
    "link/unknown-speaker": (
        "warning",
        "There is no character `{}` to speak this card.",
        "Add a {define character}.",
    ),
    "link/unknown-meter": ("warning", "There is no meter `{}`.", "Add a {define meter}."),
    "link/unknown-objective": (
        "warning",
        "There is no objective called `{}`, so it is never achieved.",
        "Check the spelling, or add {define objective name when condition}.",
    ),
    "link/undeclared-deck": (
        "warning",
        "The deck `{}` is never defined, so it has the defaults.",
        "Check the spelling, or add {define deck name}.",
    ),
    "link/unknown-place": (
        "warning",
        "There is no zone or waypoint called `{}`.",
        "Check the spelling, or add {zone name, circle(…)}.",
    ),
    "link/unknown-route-waypoint": (
        "error",
        "There is no waypoint called `{}`, so this route can never be completed.",
        "Check the spelling, or add the {waypoint}.",
    ),
    "link/unknown-context-source": (
        "warning",
        "There is no context.{}, so this is always unknown.",
        "Check the spelling.",
    ),
    "link/unknown-kind": (
        "warning",
        "Wayside has no input, device or event called `{}`.",
        "",
    ),
    "link/trigger-not-narrowed": (
        "warning",
        "Nothing reads this `{}`, and the trigger takes any value whatever it says.",
        'If it is the value to take, write target="…". If not, use it or take it out.',
    ),
    "link/escape-never-taken": (
        "warning",
        "This wait reads no sensor that could fall silent, so it never goes to its `escape_to`.",
        'Add escape=duration("PT10M"), to say when it gives up.',
    ),
    "link/wait-no-escape": (
        "warning",
        "This waits for the world, and has no way out if the world does not oblige.",
        'Add escape=duration("PT10M"), and perhaps escape_to="anchor".',
    ),
    "link/waypoint-no-escape": (
        "warning",
        "This waypoint depends on a sensor's reading, and has no way out.",
        'Add escape=duration("PT10M"), and perhaps escape_to="anchor".',
    ),
    "link/unknown-set": (
        "warning",
        "There is no set of cards called `{}`.",
        "Write {define card …}, or add {define cardset name}.",
    ),
    "link/undefined-item": (
        "info",
        "`{}` is never defined, so it has no name or picture of its own.",
        'Add {define item name name="…", image="…"}.',
    ),
    "link/duplicate-definition": (
        "error",
        "There is already a {} called `{}`. The first one wins.",
        "Rename one of them.",
    ),
    "link/outside-definition": (
        "warning",
        "This file of a deck has text outside its definitions, which is never played.",
        "Move it between {define card … begin} and {end card}.",
    ),
    "link/trigger-in-deck": (
        "warning",
        "`{}` is in a deck, so it is dealt and its trigger does nothing.",
        "Take it out of the deck if the world should wake it.",
    ),
    "link/when-has-side-effect": (
        "warning",
        "This condition rolls dice or changes something, which a `when` may not do.",
        "What it does is undone. Work the value out with {set}, and test the variable.",
    ),
    "link/card-diverts-to-its-deal": (
        "warning",
        "`{}` diverts to `{}`, which deals it, so each deal opens inside the last.",
        "A card comes back by itself. Put the divert after the {play}.",
    ),
    "link/card-diverts-to-its-reign": (
        "warning",
        "`{}` diverts to `{}`, which begins its reign again and resets every meter.",
        "The next card comes by itself. Take the divert out.",
    ),
    "link/hidden-choices-behind-fence": (
        "warning",
        "These choices are all hidden and triggers are off, so none can be taken.",
        "Add a visible choice, or put {triggers on} before them.",
    ),
    "link/undefined-replace-target": (
        "error",
        "There is no label called `{}`, so nothing is replaced.",
        "Check the spelling, or add {label name begin}.",
    ),
    "link/unknown-checkpoint": (
        "error",
        "There is no checkpoint called `{}`, so nothing is restored.",
        'Check the spelling, or add {checkpoint name="…"}.',
    ),
    "link/unknown-machine-event": (
        "error",
        "No state answers `{}`.",
        "Write {trigger machine.event}, with an {on event} in one of its states.",
    ),
    "link/undefined-initial-state": (
        "error",
        "This machine has no state called `{}` to start in.",
        'Name one of its states with initial="…".',
    ),
    "link/undefined-state-target": (
        "error",
        "This machine has no state called `{}`.",
        "Check the spelling, or add the {state}.",
    ),
    "link/unhandled-action": (
        "error",
        "Nothing answers `{}`, so this button does nothing.",
        "Add {on name begin}.",
    ),
    # What only the slow lint finds
    "link/missing-media": (
        "warning",
        "There is no file `{}` in the story.",
        "Give its path from the story's top folder, and check that it was copied with the story.",
    ),
    "link/media-case": (
        "warning",
        "`{}` is called `{}` in the story's files. Other readers may not find it.",
        "Use the same capital and small letters in both.",
    ),
    "link/unreadable-media": (
        "warning",
        "`{}` cannot be used here: {}.",
        "Save it again: a picture as JPEG or PNG, a sound as MP3, or a film as MP4.",
    ),
    "link/unknown-sound": (
        "warning",
        "`{}` is not one of the interface's sounds.",
        "They are deal, flip, swipe, find, arrive, hit, clear and win.",
    ),
    "link/sound-without-file": (
        "warning",
        "The sound `{}` names no file, so the kiosk's own is played.",
        "Give a file's path in quotes, or false without quotes for silence.",
    ),
    "link/unknown-anchor": (
        "warning",
        "There is no anchor called `{}`, so it is never visited.",
        "Check the spelling, or add [#name] to the passage.",
    ),
    "link/variable-never-set": (
        "warning",
        "`{}` is read here, but nothing ever sets it.",
        "Check the spelling, or give it a value with {set}.",
    ),
    "link/storylet-requires-unset-variable": (
        "warning",
        "Nothing ever sets `{}`, so this card never comes up.",
        "Check the spelling, or give it a value with {set}.",
    ),
    "link/set-in-another-part": (
        "warning",
        "`{}` is set only in another part, and is cleared when the story leaves that part.",
        "Make it a story. variable.",
    ),
    "link/deck-no-empty": (
        "warning",
        "The deck `{}` can have no card left for this deal, which then shows nothing.",
        "Give the deal a block with {empty begin} … {end empty}, or make a card repeatable.",
    ),
    "link/fence-never-reopens": (
        "warning",
        "Triggers are turned off here, and the story never comes to a {{triggers on}}.",
        "Add {triggers on} where the scene ends, or as the last line. No woken card can do it.",
    ),
    "link/fence-stays-closed": (
        "warning",
        "Triggers are turned off here, and stay off for good after the choice at {}:{}.",
        "Add {triggers on} to that branch, or after the choices.",
    ),
    "link/pattern-shadowed": (
        "warning",
        "What is meant for `{}` also fits the pattern of `{}` ({}), which can take it instead.",
        'Write a pattern as in "^bench-1$" to fit only that, or give this card a higher priority.',
    ),
    "link/pattern-meant-as-text": (
        "warning",
        "The label for this pattern would say `{}`, because `{}` has a meaning in a pattern.",
        'For the text as it stands, write target="…". In a pattern, put \\ before such a sign.',
    ),
    "link/place-off-map": (
        "warning",
        "This place is far from {}.",
        "Check its latitude and longitude, and the map's bounds.",
    ),
    "link/pattern-repeated": (
        "warning",
        "`{}` has the same pattern as `{}` ({}), which can be woken instead.",
        "Give each its own pattern or `when`. If chance should decide, give them a weight=.",
    ),
    "env/missing-image": (
        "degraded",
        "This reader cannot draw a picture of the kind that `{}` is.",
        "Save it as a PNG, JPEG or WebP.",
    ),
    # Expressions
    "eval/invalid-expression": (
        "error",
        "`{}` cannot be read as an expression.",
        "Compare with a single =, join tests with `and` or `or`, and check brackets and quotes.",
    ),
    "eval/depth-exceeded": (
        "error",
        "This is nested more than 100 deep, which is the limit.",
        "Split it up with {set}, and check that nothing refers to itself.",
    ),
    "eval/expression-too-long": (
        "error",
        "This expression has more than 200 operators in a row.",
        "Split it up with {set}.",
    ),
    "eval/non-numeric-arithmetic": (
        "warning",
        "This does arithmetic on something that is not a number.",
        "Give each counter a value with {set} before adding to it.",
    ),
    "eval/division-by-zero": ("warning", "This divides by zero.", "It gives `undefined`."),
    "eval/conversion-failed": (
        "warning",
        "A function here is given a value that it cannot use.",
        "It gives `undefined`.",
    ),
    "eval/coordinate-out-of-range": (
        "error",
        "This point is not on the globe.",
        "Write @(latitude, longitude), from -90 to 90 and from -180 to 180.",
    ),
    "eval/string-truncated": (
        "error",
        "This text grew past 100,000 characters, and is cut.",
        "Look for a loop that adds to it.",
    ),
    "eval/variable-limit-reached": (
        "error",
        "This array grew past 100,000 items, or 100 deep.",
        "Look for a loop that adds to it.",
    ),
    "eval/invalid-duration": (
        "warning",
        "This is not a length of time, so it never runs out.",
        'Write seconds, or duration("PT5M").',
    ),
    "eval/invalid-datetime": (
        "warning",
        "`{}` is not a date and time, or a pattern of one.",
        'Write year-month-dayThour:minute, with * for any, as in "*-12-25T*" or "*T12:00*".',
    ),
    "eval/invalid-area": (
        "error",
        "This is not an area, so nobody can ever be in it.",
        "Write circle(@(latitude, longitude), metres).",
    ),
    "eval/select-no-match": (
        "error",
        "None of these forms fits the value.",
        'Add other="…".',
    ),
    "eval/context-write-refused": (
        "error",
        "`{}` comes from the world, and cannot be set.",
        "Copy it into a story. variable.",
    ),
    "eval/story-meta-write-refused": (
        "error",
        "`{}` comes from the manifest, and cannot be set.",
        "Choose a name outside story.meta.",
    ),
    # Running the story
    "flow/iteration-limit": (
        "error",
        "The story ran on too long without a pause, so this loop is cut short.",
        "The limit is a million instructions. Give the loop a way out, or a choice.",
    ),
    "flow/page-too-long": (
        "warning",
        "The page that ends here has over 60,000 characters, so the screen cuts it short.",
        "Break it up with a choice, such as `* [Read on]`.",
    ),
    "flow/tunnel-overflow": (
        "error",
        "Too many tunnels and cards are open inside each other, so this one is skipped.",
        "Look for a section or a card that leads back into itself.",
    ),
    "flow/call-depth-exceeded": (
        "error",
        "Functions call each other more than 100 deep, which is the limit.",
        "The call gives `undefined`.",
    ),
    "flow/pause-in-expression": (
        "error",
        "The story cannot pause or jump inside an expression, a label or a face.",
        "Call such a function on a line of its own, and start a line with \\* for a real star.",
    ),
    "flow/timer-replaced": (
        "warning",
        "This timer starts while another runs, and replaces it.",
        "End the first timer's block before this one.",
    ),
    "flow/for-non-array": (
        "warning",
        "This loop is given something that is not an array.",
        "Its body never runs.",
    ),
    "flow/break-outside-loop": (
        "error",
        "This {{{}}} is outside a loop, and is ignored.",
        "Use it inside {for} or {while}.",
    ),
    "flow/return-outside-function": (
        "error",
        "This {{return}} is outside a function, and is ignored.",
        'To put a card back, write {return card="name"}. To leave a tunnel, write ->->.',
    ),
    "flow/no-eligible-choice": (
        "error",
        "None of these choices was left, so the story ran on past them.",
        "Add a + choice, or a fallback: * ->",
    ),
    "flow/insufficient-funds": (
        "info",
        "The reader could not afford this, so nothing was spent.",
        "Test story.reader.coins.total first.",
    ),
    "flow/save-position-lost": (
        "degraded",
        "A save stood at a place that is gone, so it resumes from here.",
        "Renaming an anchor or a card does this.",
    ),
    "flow/empty-cycle": (
        "warning",
        "This cycle has no words, and is not shown.",
        "Write them between bars, as in red|blue.",
    ),
    # Notes
    "env/solo-degradation": (
        "degraded",
        "{{{}}} is for several readers. With no group, it plays as it does for one.",
        "",
    ),
    "style/fenced-ending": (
        "info",
        "Triggers are turned off here for the rest of the last part, and after its end.",
        "If they should come back, add {triggers on}.",
    ),
    "style/command-before-live-choice": (
        "info",
        "If an interruption opens this block, its choices are offered, but this does not run.",
        "Move it above the block, or under a choice.",
    ),
    "style/todo": ("info", "To do: {}", ""),
    "style/reusable-not-repeatable": (
        "info",
        "The deck `{}` is reusable, but no card of it is repeatable, so each is dealt only once.",
        "Add repeatable=true to the deck or its cards if they should come up again.",
    ),
    "style/priority-without-effect": (
        "info",
        "The deck `{}` is always dealt whole and face down, so its priorities change nothing.",
        "Add deal=1 to take the highest priority first, or use weight=.",
    ),
    "env/unknown-word": (
        "degraded",
        "This kiosk's speech model lacks `{}`, so a phrase with it cannot be heard.",
        "Reword the phrase, or use another model. Write numbers as words.",
    ),
    "env/words-unchecked": (
        "info",
        "The spoken words were not checked.",
        "",
    ),
    "env/sensor-unavailable": (
        "degraded",
        "No device of this reader measures context.{}, so it is always unknown.",
        "Give the story a way on without it.",
    ),
    "meta/above-conformance-level": (
        "degraded",
        "{} is not supported by this reader.",
        "The story goes on without it.",
    ),
}
