_metadata:
  major_version: 1
display_information:
  name: Simsar
  description: Searches your listings, books viewings and reminds you. Nothing changes without your click.
features:
  bot_user:
    display_name: simsar
    always_online: true
  app_home:
    agent_tasks_enabled: false
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  shortcuts:
    - type: message
      name: Save as lead
      callback_id: save_as_lead
      description: Add the client in this message to Simsar
  agent_view:
    agent_description: Finds listings in your firm's own stock, books viewings, and keeps customers and offers. In English and Arabic.
    suggested_prompts:
      - title: Find a flat
        message: Apartments under 3 million with 3 bedrooms
      - title: My day
        message: Which viewings do I have today?
      - title: Our stock
        message: How many listings do we have, by district?
      - title: ابحث عن شقة
        message: عايز شقة ٣ أوض لحد ٥ مليون
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - assistant:write
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:history
      - im:write
      - users:read
settings:
  socket_mode_enabled: true
  token_rotation_enabled: false
  org_deploy_enabled: false
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - agent_session_stopped
      - app_home_opened
      - app_mention
      - app_uninstalled
      - message.channels
      - message.groups
      - message.im
      - team_join
      - tokens_revoked
      - user_change
