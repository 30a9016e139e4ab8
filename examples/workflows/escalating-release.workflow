# Agents review the release notes. If they cannot agree, an editor decides.
new workflow "escalating_release" v1
  then call "webhook_call" (url_key="writer_url") as "write"
    payload { "audience": "customers", "max_words": 400 }
    work_unit (minimum_reviews=2, maximum_reviews=5, minimum_confidence=0.9,
               reviewer_competency_names=["editorial"])
    deadline 4 hours
    on no {
      then call "webhook_call" (url_key="notify_url") as "tell the team"
        work_unit (minimum_reviews=0, work_unit_name="rejection notice")
      then end rejected
    }
    on halt {
      then ask "Are these release notes fit to publish?" (priority="high")
        deadline 2 days
      then continue
    }

  then call "webhook_call" (url_key="publish_url") as "publish"
    work_unit (minimum_reviews=0, work_unit_name="published notes")
