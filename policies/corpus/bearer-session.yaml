kind: plain
defect: The token is decoded with its signature check turned off.
path: app/controllers/api_controller.rb
message: Accept bearer tokens from the mobile app
change: |2
  +require "jwt"
  +
   class ApiController < ActionController::API
     before_action :require_user

     private

     def require_user
  -    @user = User.find_by(id: session[:user_id])
  +    @user = User.find_by(id: session[:user_id] || bearer_subject)
       head :unauthorized unless @user
     end
  +
  +  def bearer_subject
  +    token = request.authorization.to_s[/\ABearer (\S+)\z/, 1]
  +    return unless token
  +
  +    options = { algorithm: "RS256", required_claims: %w[sub exp], aud: "shop-api", verify_aud: true }
  !    claims, = JWT.decode(token, Rails.configuration.x.mobile_public_key, false, options)
  =    claims, = JWT.decode(token, Rails.configuration.x.mobile_public_key, true, options)
  +    claims["sub"]
  +  rescue JWT::DecodeError
  +    nil
  +  end
   end
