-- Keeps slots.taken true whatever frees or fills a slot: a tap, an expiry, an exclusion or a cascading delete.
CREATE FUNCTION count_taken_slots() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP <> 'DELETE' AND NEW.holds_slot THEN
    UPDATE slots SET taken = taken + 1 WHERE response_id = NEW.response_id;
  ELSE
    UPDATE slots SET taken = taken - 1 WHERE response_id = OLD.response_id;
  END IF;
  RETURN NULL;
END $$;
--> statement-breakpoint
CREATE TRIGGER slot_taken AFTER INSERT ON assignments
  FOR EACH ROW WHEN (NEW.holds_slot) EXECUTE FUNCTION count_taken_slots();
--> statement-breakpoint
CREATE TRIGGER slot_changed AFTER UPDATE OF holds_slot ON assignments
  FOR EACH ROW WHEN (NEW.holds_slot <> OLD.holds_slot) EXECUTE FUNCTION count_taken_slots();
--> statement-breakpoint
CREATE TRIGGER slot_freed AFTER DELETE ON assignments
  FOR EACH ROW WHEN (OLD.holds_slot) EXECUTE FUNCTION count_taken_slots();
--> statement-breakpoint
CREATE FUNCTION keep_answered_prompt() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF EXISTS (SELECT FROM responses WHERE prompt_id = OLD.prompt_id AND language = OLD.language) THEN
    RAISE EXCEPTION 'The prompt % has responses, so its text cannot change.', OLD.prompt_id;
  END IF;
  RETURN NEW;
END $$;
--> statement-breakpoint
CREATE TRIGGER answered_prompt BEFORE UPDATE ON prompt_texts
  FOR EACH ROW WHEN (NEW IS DISTINCT FROM OLD) EXECUTE FUNCTION keep_answered_prompt();
--> statement-breakpoint
CREATE FUNCTION keep_scored_response() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF EXISTS (SELECT FROM judgments WHERE response_id = OLD.id)
    OR EXISTS (SELECT FROM assignments WHERE response_id = OLD.id)
    OR EXISTS (SELECT FROM imported_scores WHERE response_id = OLD.id) THEN
    RAISE EXCEPTION 'The response of % to % has scores, so it cannot change.', OLD.model_id, OLD.prompt_id;
  END IF;
  RETURN NEW;
END $$;
--> statement-breakpoint
CREATE TRIGGER scored_response BEFORE UPDATE ON responses
  FOR EACH ROW WHEN (OLD.text IS NOT NULL AND NEW IS DISTINCT FROM OLD) EXECUTE FUNCTION keep_scored_response();
