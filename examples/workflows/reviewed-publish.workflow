# A draft passes once at least two reviewers have answered and the decision engine is 80% confident.
new workflow "reviewed_publish" v1
  then call "webhook_call" (url_key="url") as "draft"
       work_unit (minimum_reviews=2, minimum_confidence=0.8,
                 maximum_reviews=5,
                 reviewer_competency_names=["editorial"],
                 producer_competency_names=["writing"])
       until state result_ready == true
