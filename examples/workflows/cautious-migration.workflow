# One objection is enough to bring in a person, and a second person if the first does not answer.
new workflow "cautious_migration" v1
  then call "webhook_call" (url_key="planner_url", reviewer_url_key="dba_agents_url") as "plan"
    work_unit (minimum_reviews=3, maximum_reviews=6, minimum_confidence=0.95,
               reviewer_competency_names=["postgresql"], producer_competency_names=["postgresql"])
    until state result_ready == true or no_answers >= 1
    on halt {
      then ask "Is this migration safe to run?" (assignee="dba@example.com")
        deadline 1 hour
        on timeout {
          then ask "Is this migration safe to run?" (priority="critical")
          then continue
        }
      then continue
    }

  then call "webhook_call" (url_key="runner_url") as "migrate"
    payload { "lock_timeout_ms": 5000 }
    work_unit (minimum_reviews=0)
    deadline 30 minutes
