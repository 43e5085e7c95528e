# Installs a formula and runs its test, with a stand-in for the few words of Homebrew's that the formula uses.
# It shows that the URL, the checksum and the paths fit the archive. It cannot show that Homebrew accepts the formula.
#
#   usage: ruby homebrew.rb FORMULA PREFIX
require "digest"
require "fileutils"
require "open-uri"
require "pathname"
require "tmpdir"

PREFIX = Pathname(ARGV.fetch(1))

class Pathname
  def install(files)
    mkpath
    files = Array(files).to_h { |file| [file, File.basename(file)] } unless files.is_a?(Hash)
    abort "nothing to install in #{self}" if files.empty?
    files.each { |from, to| FileUtils.mv(from, self / to) }
  end
end

class Formula
  FIELDS = {}

  class << self
    %i[desc homepage version license url sha256].each { |name| define_method(name) { |value| FIELDS[name] = value } }
    { on_macos: /darwin/, on_linux: /linux/, on_arm: /arm64|aarch64/, on_intel: /x86_64/ }.each do |name, platform|
      define_method(name) { |&block| block.call if RUBY_PLATFORM.match?(platform) }
    end
    def test(&block) = define_method(:test, &block)
  end

  %i[bin bash_completion zsh_completion fish_completion man1].each { |name| define_method(name) { PREFIX / name.to_s } }
  def version = FIELDS.fetch(:version)
  def testpath = Pathname.pwd
  def system(*words) = super(*words.map(&:to_s), exception: true)
  def shell_output(command) = `#{command}`.tap { $?.success? or abort "#{command} failed" }
  def assert_match(wanted, text) = text.include?(wanted) || abort("#{text} lacks #{wanted}")
end

load ARGV.fetch(0)
archive = URI.open(Formula::FIELDS.fetch(:url), &:read)
abort "the checksum differs" if Digest::SHA256.hexdigest(archive) != Formula::FIELDS.fetch(:sha256)
Dir.mktmpdir do |dir|
  Dir.chdir(dir) do
    IO.popen(%w[tar -xzf -], "wb") { |tar| tar.write(archive) }
    Dotpack.new.install
  end
end
Dir.mktmpdir { |dir| Dir.chdir(dir) { Dotpack.new.test } }
